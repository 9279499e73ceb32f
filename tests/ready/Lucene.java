import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.util.CharsRef;

/** Runs lines of standard input through Lucene. The first argument names one of the methods. */
public class Lucene {
    static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String method = arguments[0];
        if (method.equals("mappings")) mappings(input);
        else if (method.equals("rejected")) rejected(input);
        else tokens(input, Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    /** Prints each mapping of the rules as it was written, with a tab between its terms. */
    static void mappings(BufferedReader rules) throws Exception {
        new SolrSynonymParser(true, true, new KeywordAnalyzer()) {
            @Override
            public void add(CharsRef input, CharsRef output, boolean keepsOriginal) {
                OUT.println(input + "\t" + output);
            }
        }.parse(rules);
    }

    /** Prints the rules that fail to load behind the standard tokenizer and a stop filter. */
    static void rejected(BufferedReader rules) throws Exception {
        Analyzer analyzer = new StandardAnalyzer(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET);
        for (String rule; (rule = rules.readLine()) != null; ) {
            try {
                new SolrSynonymParser(true, true, analyzer).parse(new StringReader(rule));
            } catch (ParseException error) {
                OUT.println(rule);
            }
        }
    }

    /** Prints each text's tokens. A step is a factory's name, then its settings' names and values. */
    static void tokens(BufferedReader texts, String[] steps) throws Exception {
        CustomAnalyzer.Builder builder = CustomAnalyzer.builder(Path.of("."));
        builder.withTokenizer(steps[0]);
        for (String step : Arrays.copyOfRange(steps, 1, steps.length)) {
            String[] words = step.split(" ");
            builder.addTokenFilter(words[0], Arrays.copyOfRange(words, 1, words.length));
        }
        Analyzer analyzer = builder.build();
        for (String text; (text = texts.readLine()) != null; ) {
            List<String> found = new ArrayList<>();
            try (TokenStream stream = analyzer.tokenStream("text", text)) {
                CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
                stream.reset();
                while (stream.incrementToken()) found.add(term.toString());
                stream.end();
            }
            OUT.println(String.join(" ", found));
        }
    }
}
