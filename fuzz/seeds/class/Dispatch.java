class Seed00000000 {
    interface Shape {
        default long area(int scale) { return scale; }
    }

    static class Base implements Shape {
        protected Object next = this;
        long width = 2;
    }

    static final class Square extends Base {
        private final int[] sides = {4};

        @Override
        public long area(int scale) { return super.area(scale) * width * sides[0]; }
    }

    static {
        for (Shape shape : new Shape[] {new Base(), new Square()}) {
            if (((Base) shape).next instanceof Square square) {
                square.width = shape.area(square.sides.length);
            }
        }
    }
}
