package dev.weir.table.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Splits a script into statements. Semicolons in strings, quoted names and comments do not count.
 */
public final class Script {

    /** A statement without its comments, and the line where it starts. */
    public record Statement(String file, int line, String sql) {}

    private static final Pattern TOKEN =
            Pattern.compile(
                    "'[^']*+'?|`[^`]*+`?|\"[^\"]*+\"?|--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z)|;|[^'`\"/;-]++|.",
                    Pattern.DOTALL);
    private static final Pattern OPEN_SET =
            Pattern.compile("(?is)(?:.*\\s)?STATEMENT\\s+SET\\s+BEGIN\\s.*(?<!;\\s{0,999}END)");

    private Script() {}

    public static List<Statement> split(String file, String text) {
        List<Statement> statements = new ArrayList<>();
        StringBuilder sql = new StringBuilder();

        // Quoted text is left out of this copy, so that keywords are found only where they count.
        StringBuilder words = new StringBuilder();
        int line = 1;
        int start = 1;
        for (MatchResult match :
                TOKEN.matcher(text.replaceAll("\\r\\n?", "\n") + "\n;").results().toList()) {
            String token = match.group();
            boolean comment =
                    token.startsWith("--") || (token.startsWith("/*") && !token.startsWith("/*+"));
            if (token.equals(";")
                    && words.toString().strip().matches("(?i)BEGIN\\s+STATEMENT\\s+SET")) {
                // The SQL client's own form of a statement set.
                sql.replace(0, sql.length(), "EXECUTE STATEMENT SET BEGIN ");
                words.replace(0, words.length(), sql.toString());
            } else if (token.equals(";") && !OPEN_SET.matcher(words.toString().strip()).matches()) {
                add(statements, file, start, sql);
                words.setLength(0);
            } else if (!sql.isEmpty() || !(comment || token.isBlank())) {
                String kept = sql.isEmpty() ? token.stripLeading() : token;
                start = sql.isEmpty() ? line + lineEnds(token) - lineEnds(kept) : start;
                sql.append(comment ? " " + "\n".repeat(lineEnds(token)) : kept);
                words.append(comment || "'`\"".contains(token.substring(0, 1)) ? " " : token);
            }
            line += lineEnds(token);
        }
        add(statements, file, start, sql);
        return statements;
    }

    private static void add(List<Statement> statements, String file, int line, StringBuilder sql) {
        if (!sql.isEmpty()) {
            statements.add(new Statement(file, line, sql.toString().strip()));
        }
        sql.setLength(0);
    }

    private static int lineEnds(String text) {
        return (int) text.chars().filter(next -> next == '\n').count();
    }
}
