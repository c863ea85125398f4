// expect: verified
// release: 8
// Two URLs with the same host are compared without a name server.

import java.net.URI;
import java.net.URL;

public class UrlEquality {
    public static void main(String[] args) throws Exception {
        URL page = new URI("https://example.invalid/a").toURL();
        assert page.equals(new URI("https://EXAMPLE.invalid:443/a").toURL());
        assert !page.equals(new URI("https://example.invalid/b").toURL());
    }
}
