import java.nio.file.Files;
import java.nio.file.Path;
import org.everit.json.schema.Schema;
import org.everit.json.schema.ValidationException;
import org.everit.json.schema.loader.SchemaLoader;
import org.json.JSONObject;
import org.json.JSONTokener;

/** Fails at the first of the named files that the schema of SARIF rejects. */
public class Validate {
    public static void main(String[] files) throws Exception {
        var text = Validate.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json");
        Schema schema = SchemaLoader.load(new JSONObject(new JSONTokener(text)));
        for (String file : files) {
            try {
                schema.validate(new JSONObject(Files.readString(Path.of(file))));
            } catch (ValidationException faults) {
                throw new AssertionError(file + ": " + faults.getAllMessages());
            }
        }
    }
}
