import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.URI;
import java.util.*;
import javax.tools.*;

/**
 * Compiles one program after another in memory, each as a task of its own, so that none can borrow
 * another's classes. Every message is a list of byte strings, each prefixed by its length.
 *
 * <p>In: the options, the jars, then the sources. Out: the errors (source, line, message), then the
 * classes (source, name, bytes).
 */
public class CompileServer {
    static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    static final DataInputStream IN = new DataInputStream(System.in);
    static final DataOutputStream OUT = new DataOutputStream(System.out);

    static class Source extends SimpleJavaFileObject {
        final int number;
        final String text;

        Source(int number, String text) {
            super(URI.create("source:///" + number + ".java"), Kind.SOURCE);
            this.number = number;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreErrors) {
            return text;
        }

        /** A public class may stand in a file of any name, since uploading renames files. */
        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return kind == Kind.SOURCE && !name.equals("module-info");
        }
    }

    static class Collector extends ForwardingJavaFileManager<JavaFileManager> {
        final List<byte[]> classes = new ArrayList<>();

        Collector(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            return new SimpleJavaFileObject(URI.create("class:///output"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            Collections.addAll(classes, numberOf(source), bytes(name), toByteArray());
                        }
                    };
                }
            };
        }
    }

    public static void main(String[] arguments) throws IOException {
        StandardJavaFileManager files = COMPILER.getStandardFileManager(null, Locale.ROOT, UTF_8);
        while (true) {
            List<String> options = read();
            List<File> jars = new ArrayList<>();
            for (String path : read()) jars.add(new File(path));
            files.setLocation(StandardLocation.CLASS_PATH, jars);
            List<Source> sources = new ArrayList<>();
            for (String text : read()) sources.add(new Source(sources.size(), text));
            Collector collector = new Collector(files);
            write(compile(options, sources, collector));
            write(collector.classes);
        }
    }

    static List<byte[]> compile(List<String> options, List<Source> sources, Collector collector) {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<byte[]> errors = new ArrayList<>();
        String failure = "the compiler gave up on this program";
        try {
            if (COMPILER.getTask(new StringWriter(), collector, found, options, null, sources).call())
                return errors;
        } catch (RuntimeException | StackOverflowError error) {
            failure = error.toString();
        }
        for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR) continue;
            byte[] line = bytes(Math.max(each.getLineNumber(), 0));
            Collections.addAll(errors, numberOf(each.getSource()), line, bytes(each.getMessage(Locale.ROOT)));
        }
        return errors.isEmpty() ? List.of(numberOf(null), bytes(0), bytes(failure)) : errors;
    }

    static byte[] numberOf(FileObject file) {
        return bytes(file instanceof Source ? ((Source) file).number : -1);
    }

    static byte[] bytes(Object value) {
        return value.toString().getBytes(UTF_8);
    }

    static List<String> read() throws IOException {
        List<String> items = new ArrayList<>();
        for (int left = IN.readInt(); left > 0; left--)
            items.add(new String(IN.readNBytes(IN.readInt()), UTF_8));
        return items;
    }

    static void write(List<byte[]> items) throws IOException {
        OUT.writeInt(items.size());
        for (byte[] item : items) {
            OUT.writeInt(item.length);
            OUT.write(item);
        }
        OUT.flush();
    }
}
