package heddle.tools;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.maven.eventspy.EventSpy;

/** A Maven extension that describes each module once it is built. */
public final class Describer implements EventSpy {
    private Object container;

    @Override
    public void init(Context context) {
        container = context.getData().get("plexus");
    }

    @Override
    public void onEvent(Object object) throws IOException, ClassNotFoundException {
        Foreign event = new Foreign(object);
        if (Class.forName("org.apache.maven.execution.ExecutionEvent").isInstance(object)
                && event.text("getType").equals("ProjectSucceeded")) {
            Path folder = Paths.get(System.getenv("HEDDLE_DESCRIPTIONS"));
            new Descriptions(container, event.call("getSession").value, folder).write(event.call("getProject"), true);
        }
    }

    @Override
    public void close() {}
}
