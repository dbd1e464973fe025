package dev.weir.connector.kafka;

import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A topic and how to reach it. The properties may hold secrets, so they are never shown. */
public record Topic(String servers, String name, Map<String, String> properties)
        implements Serializable {

    private static final int PROBE_MILLIS = 15_000;

    static Topic parse(Value kafka) {
        return new Topic(
                kafka.require("bootstrap-servers", "write the brokers, as in localhost:9092")
                        .text(),
                kafka.require("topic", "write the topic's name").text(),
                kafka.get("properties").texts());
    }

    /** The user's properties over these defaults. */
    public Properties properties(Map<String, String> defaults) {
        Properties all = new Properties();
        all.putAll(defaults);
        all.putAll(properties);
        all.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers);
        return all;
    }

    /** Asks the brokers for the number of partitions, and so checks that the topic is there. */
    int probe() throws BadValue {
        Admin admin = null;
        try {
            admin = Admin.create(properties(Map.of()));
            return admin
                    .describeTopics(
                            List.of(name), new DescribeTopicsOptions().timeoutMs(PROBE_MILLIS))
                    .allTopicNames()
                    .get()
                    .values()
                    .stream()
                    .mapToInt(topic -> topic.partitions().size())
                    .sum();
        } catch (ExecutionException | KafkaException e) {
            throw explain(e.getCause() != null ? e.getCause() : e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw explain(e);
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    private BadValue explain(Throwable cause) {
        if (cause instanceof UnknownTopicOrPartitionException) {
            return new BadValue(
                    "there is no topic '"
                            + name
                            + "' at "
                            + servers
                            + "; create it, or correct the name");
        }
        if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
            return new BadValue(
                    "no Kafka broker answered at "
                            + servers
                            + " within "
                            + PROBE_MILLIS / 1000
                            + " s; check the address and security.protocol");
        }
        // A JAAS parser's message quotes what it could not read, which may be the password.
        String detail =
                cause instanceof IllegalArgumentException || cause.getCause() instanceof IOException
                        ? "check the properties, such as sasl.jaas.config and the ssl files"
                        : cause.getMessage();
        return new BadValue("cannot reach topic '" + name + "' at " + servers + ": " + detail);
    }

    @Override
    public String toString() {
        return "the topic " + name;
    }
}
