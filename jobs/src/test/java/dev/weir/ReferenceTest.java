package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connector.jdbc.CacheSettings;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.History;
import dev.weir.connector.kafka.KafkaDestination;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.jobfile.JobFile;
import dev.weir.jobfile.Value;
import dev.weir.plan.ColumnParser;
import dev.weir.plan.EncodingParser;
import dev.weir.plan.FunctionParser;
import dev.weir.plan.InputParser;
import dev.weir.plan.OutputParser;
import dev.weir.plan.PipelineParser;
import dev.weir.plan.StepKind;
import dev.weir.steps.Steps;
import dev.weir.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The reference and the JSON Schema have exactly the keys that the parsers take. */
class ReferenceTest {

    private static Map<String, List<String>> blocks() {
        Map<String, List<String>> blocks =
                new HashMap<>(
                        Map.of(
                                "job",
                                PipelineParser.KEYS,
                                "stream",
                                PipelineParser.STREAM_KEYS,
                                "input",
                                InputParser.KEYS,
                                "column",
                                ColumnParser.KEYS,
                                "registry",
                                EncodingParser.REGISTRY_KEYS,
                                "kafka input",
                                KafkaFeed.KEYS,
                                "jdbc",
                                SqlTable.KEYS,
                                "output",
                                OutputParser.KEYS,
                                "kafka output",
                                KafkaDestination.KEYS,
                                "cache",
                                CacheSettings.KEYS));
        blocks.put("history", History.KEYS);
        blocks.put("function", FunctionParser.KEYS);
        Steps.KINDS.stream()
                .filter(kind -> !kind.keys().isEmpty())
                .forEach(kind -> blocks.put(kind.name(), kind.keys()));
        return blocks;
    }

    @Test
    void theReferenceListsEveryKey() throws IOException {
        Map<String, List<String>> listed = new HashMap<>();
        for (String section :
                Files.readString(Run.ROOT.resolve("docs/job-file.md")).split("\n## ")) {
            Pattern.compile("(?m)^\\| `(.+?)` ")
                    .matcher(section)
                    .results()
                    .forEach(
                            key ->
                                    listed.computeIfAbsent(
                                                    section.lines().findFirst().orElseThrow(),
                                                    unused -> new ArrayList<>())
                                            .add(key.group(1)));
        }
        assertThat(listed).isEqualTo(blocks());
    }

    @Test
    void theSchemaListsEveryKey() {
        Value definitions =
                JobFile.read(Run.ROOT.resolve("conf/job.schema.json"), Map.of(), Map.of())
                        .get("definitions");
        Function<String, List<String>> keys =
                block ->
                        definitions
                                .get(block.replace(' ', '-'))
                                .get("properties")
                                .entries()
                                .stream()
                                .map(Value::name)
                                .toList();
        blocks().forEach(
                        (block, expected) ->
                                assertThat(keys.apply(block)).as(block).isEqualTo(expected));
        assertThat(keys.apply("step")).isEqualTo(Steps.KINDS.stream().map(StepKind::name).toList());
    }
}
