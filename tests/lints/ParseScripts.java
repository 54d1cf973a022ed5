import java.io.*;
import org.apache.uima.ruta.descriptor.*;

/** Says for each line of input whether Java Ruta can read it as a script. */
public class ParseScripts {
  public static void main(String[] arguments) throws IOException {
    var answers = System.out;
    System.setOut(System.err);
    var options = new RutaBuildOptions();
    for (String script : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      try {
        new RutaDescriptorFactory().parseDescriptorInformation(script, "Main", options);
        answers.println("read");
      } catch (Exception failure) {
        answers.println("refused");
      }
    }
  }
}
