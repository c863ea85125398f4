import org.testng.annotations.Test;

public class Opener {
    static boolean isOpen;

    @Test(groups = "opening")
    public void opens() {
        isOpen = true;
    }
}
