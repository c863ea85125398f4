package jdk.internal.heddle;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Manifest;

/** The parts of the natives of classes and loaders that have to call Java code. */
final class Classes {
    private Classes() {}

    /** Asks a loader for a class, and notes its answer. */
    static void load(ClassLoader loader, String name) throws ClassNotFoundException {
        Class<?> loaded = loader.loadClass(name);
        if (loaded == null || !loaded.getName().equals(name)) {
            throw new ClassNotFoundException(name.replace('.', '/'));
        }
        Upcalls.recordLoadedClass(loader, loaded);
    }

    static void loadOrNoteAbsence(ClassLoader loader, String name, String key) {
        try {
            load(loader, name);
        } catch (ClassNotFoundException | LinkageError absent) {
            remember(key, name);
        }
    }

    static Class<?> initialized(Class<?> type) {
        Upcalls.ensureInitialized(type);
        return type;
    }

    static Class<?> defineFromBuffer(
            ClassLoader loader, String name, ByteBuffer buffer, int offset, int length,
            ProtectionDomain domain, String source) {
        byte[] bytes = new byte[length];
        buffer.get(offset, bytes);
        return define(loader, name, bytes, 0, length, domain);
    }

    static void defineFileDomain(String key, String path, ClassLoader loader) throws IOException {
        defineDomain(key, locate(path), loader);
    }

    static void defineModuleDomain(String key, String module, ClassLoader loader) throws IOException {
        defineDomain(key, URI.create("jrt:/" + module).toURL(), loader);
    }

    private static void defineDomain(String key, URL location, ClassLoader loader) {
        CodeSource source = new CodeSource(location, (CodeSigner[]) null);
        remember(key, new ProtectionDomain(source, new Permissions(), loader, null));
    }

    /** Defines a package as the loader would with its first class. {@code manifest} may be empty. */
    static void defineClassPathPackage(String key, ClassLoader loader, String name, String path, byte[] manifest)
            throws IOException {
        try {
            if (manifest.length == 0) {
                definePackage(loader, name, null, null);
            } else {
                definePackage(loader, name, new Manifest(new ByteArrayInputStream(manifest)), locate(path));
            }
        } catch (IllegalArgumentException definedAlready) {
            // A class that the program defined has brought the package with it.
        }
        remember(key, name);
    }

    private static URL locate(String path) throws IOException {
        return new File(path).getCanonicalFile().toURI().toURL();
    }

    static String bootPackageLocation(String internalName) {
        String name = internalName.replace('/', '.');
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getPackages().contains(name) && module.getClassLoader() == null) {
                return "jrt:/" + module.getName();
            }
        }
        return null;
    }

    static String[] bootPackageNames() {
        List<String> names = new ArrayList<>();
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getClassLoader() == null) {
                for (String name : module.getPackages()) {
                    names.add(name.replace('.', '/'));
                }
            }
        }
        return names.toArray(new String[0]);
    }

    private static native Class<?> define(
            ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain);

    private static native Package definePackage(ClassLoader loader, String name, Manifest manifest, URL location);

    private static native void remember(String key, Object value);
}
