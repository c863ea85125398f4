// expect: same-as-java
// release: 17
// The JDK's HTTP server answers both of its clients.
import com.sun.net.httpserver.HttpServer;
import java.net.*;
import java.net.http.*;

public class HttpRoundTrip {
    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = (exchange.getRequestURI() + new String(exchange.getRequestBody().readAllBytes())).getBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        URI address = URI.create("http://localhost:" + server.getAddress().getPort() + "/echo");
        System.out.println(new String(address.toURL().openConnection(Proxy.NO_PROXY).getInputStream().readAllBytes()));
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        HttpRequest request = HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofString(" me")).build();
        System.out.println(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
        server.stop(0);
    }
}
