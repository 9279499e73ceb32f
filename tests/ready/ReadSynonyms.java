import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene reads from standard input, with a tab between its terms. */
public class ReadSynonyms {
    public static void main(String[] arguments) throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        new SolrSynonymParser(true, true, new KeywordAnalyzer()) {
            @Override
            public void add(CharsRef input, CharsRef output, boolean keepsOriginal) {
                out.println(input + "\t" + output);
            }
        }.parse(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    }
}
