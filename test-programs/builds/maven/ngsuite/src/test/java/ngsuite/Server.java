package ngsuite;

import org.testng.annotations.BeforeSuite;

public class Server {
    static boolean isUp;

    @BeforeSuite
    public void start() {
        isUp = true;
    }
}
