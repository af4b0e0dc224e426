import com.sun.net.httpserver.HttpServer;
import edu.stanford.nlp.pipeline.StanfordCoreNLPServer;
import edu.stanford.nlp.util.ArgumentParser;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Executors;

/**
 * CoreNLP's own request handler on a free loopback port; the stock server can only listen on every interface.
 * Takes a number of threads, prints its address, and ends when standard input closes, so that it never outlives kbp.
 */
public class LoopbackServer extends StanfordCoreNLPServer {
  LoopbackServer() throws IOException {
    quiet = true;
    maxCharLength = 0;
    // A request can name files to load, so a secret path keeps out the machine's other users, and web pages.
    String path = "/" + UUID.randomUUID();
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(path, new CoreNLPHandler(new Properties(), request -> true, done -> {}, null, path));
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  public static void main(String[] args) throws IOException {
    ArgumentParser.threads = Integer.parseInt(args[0]);
    new LoopbackServer();
    System.setOut(System.err);
    System.in.read();
    System.exit(0);
  }
}
