// test: makesTwoFiles verified
import static org.junit.Assert.assertEquals;

import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class TemporaryFolderTest {
    @Rule public final TemporaryFolder folder = TemporaryFolder.builder().assureDeletion().build();

    @Test
    public void makesTwoFiles() throws Exception {
        Threads.twice(folder::newFile);
        assertEquals(2, folder.getRoot().list().length);
    }
}
