//! The classes of `java.awt` that are plain values: points, shapes, colours and images in memory.

use vm::Natives;

/// Their initialisers only tell the JDK's C code where their fields are.
const VALUES: [&str; 16] = [
    "java/awt/Color",
    "java/awt/Dimension",
    "java/awt/Insets",
    "java/awt/Rectangle",
    "java/awt/Toolkit",
    "java/awt/image/BufferedImage",
    "java/awt/image/ColorModel",
    "java/awt/image/IndexColorModel",
    "java/awt/image/Kernel",
    "java/awt/image/Raster",
    "java/awt/image/SampleModel",
    "java/awt/image/SinglePixelPackedSampleModel",
    "sun/awt/image/ByteComponentRaster",
    "sun/awt/image/BytePackedRaster",
    "sun/awt/image/IntegerComponentRaster",
    "sun/awt/image/ShortComponentRaster",
];

pub fn register(natives: &mut Natives) {
    for class in VALUES {
        natives.class(class).ignore("initIDs", "()V");
    }
}
