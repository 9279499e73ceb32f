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
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.CharsRef;
import org.apache.lucene.util.QueryBuilder;

/** Runs lines of standard input through Lucene. The first argument names one of the methods. */
public class Lucene {
    static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String method = arguments[0];
        if (method.equals("mappings")) mappings(input);
        else if (method.equals("rejected")) rejected(input);
        else if (method.equals("tokens")) tokens(input, analyzer(arguments[1]));
        else hits(input, arguments[1], arguments[2]);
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

    /** The steps are parted by commas. Each is a factory's name, then its settings' names and values. */
    static Analyzer analyzer(String described) throws Exception {
        String[] steps = described.split(",");
        CustomAnalyzer.Builder builder = CustomAnalyzer.builder(Path.of("."));
        builder.withTokenizer(steps[0]);
        for (String step : Arrays.copyOfRange(steps, 1, steps.length)) {
            String[] words = step.split(" ");
            builder.addTokenFilter(words[0], Arrays.copyOfRange(words, 1, words.length));
        }
        return builder.build();
    }

    /** Prints each text's tokens. */
    static void tokens(BufferedReader texts, Analyzer analyzer) throws Exception {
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

    /**
     * Each line is a search: files of rules, documents and queries, in three parts that tabs divide,
     * each a list with bars. For each file and query it prints the numbers of the documents that
     * match all its words, and then of those that match it as a phrase.
     */
    static void hits(BufferedReader searches, String indexing, String querying) throws Exception {
        for (String search; (search = searches.readLine()) != null; ) {
            String[] parts = search.split("\t"), documents = parts[1].split("\\|");
            var index = new ByteBuffersDirectory();
            try (var writer = new IndexWriter(index, new IndexWriterConfig(analyzer(indexing)))) {
                for (String text : documents) {
                    writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
                }
            }
            var searcher = new IndexSearcher(DirectoryReader.open(index));
            for (String file : parts[0].split("\\|")) {
                var builder = new QueryBuilder(analyzer(querying.replace("synonyms.txt", file)));
                for (String text : parts[2].split("\\|")) {
                    Query all = builder.createBooleanQuery("text", text, BooleanClause.Occur.MUST);
                    for (Query query : List.of(all, builder.createPhraseQuery("text", text))) {
                        var found = Arrays.stream(searcher.search(query, documents.length).scoreDocs);
                        OUT.println(String.join(" ", found.map(hit -> "" + hit.doc).toArray(String[]::new)));
                    }
                }
            }
        }
    }
}
