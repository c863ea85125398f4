package heddle.launcher;

/** Its message is for the user, and names the way out. */
public final class HeddleException extends Exception {
    private static final long serialVersionUID = 1;

    public HeddleException(String message) {
        super(message);
    }

    HeddleException(String message, Throwable cause) {
        super(message, cause);
    }
}
