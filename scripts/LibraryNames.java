import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Prints a line for each public class of the JDK: its package, its name and its members. */
public class LibraryNames {
    public static void main(String[] args) throws Exception {
        Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        for (String module : args) {
            Path root = modules.resolve(module);
            try (Stream<Path> paths = Files.walk(root)) {
                paths.map(path -> root.relativize(path).toString())
                        .filter(name -> name.matches("javax?/.*\\.class"))
                        .forEach(name -> print(name.replace(".class", "").replace('/', '.')));
            }
        }
    }

    private static void print(String name) {
        try {
            Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
            if (!Modifier.isPublic(type.getModifiers())) return;
            StringBuilder line = new StringBuilder(type.getPackageName() + " " + type.getSimpleName());
            Stream.<Member[]>of(type.getMethods(), type.getDeclaredMethods(), type.getFields())
                    .flatMap(Stream::of)
                    .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                    .forEach(member -> line.append(' ').append(member.getName()));
            System.out.println(line);
        } catch (ClassNotFoundException error) {
            throw new IllegalStateException(error);
        }
    }
}
