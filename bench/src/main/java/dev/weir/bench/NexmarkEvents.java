package dev.weir.bench;

import dev.weir.format.JsonText;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.beam.sdk.nexmark.NexmarkConfiguration;
import org.apache.beam.sdk.nexmark.sources.generator.Generator;
import org.apache.beam.sdk.nexmark.sources.generator.GeneratorConfig;

/** The events of Beam's Nexmark generator, 10,000 a second, as a file for each kind. */
final class NexmarkEvents {
    private static final long START = Instant.parse("2026-01-22T00:00:00Z").toEpochMilli();
    private static final List<String> HOT_CHANNELS =
            List.of("Google", "Facebook", "Baidu", "Apple");
    private static final int CHANNELS = 10_000;
    private static final int SIDE_ROWS = 10_000;

    private NexmarkEvents() {}

    static Path write(int events, Path folder) throws IOException {
        Files.createDirectories(folder);
        Generator generator =
                new Generator(
                        new GeneratorConfig(NexmarkConfiguration.DEFAULT, START, 0, events, 0));
        Random random = new Random(0);
        try (Writer people = Files.newBufferedWriter(folder.resolve("person.jsonl"));
                Writer auctions = Files.newBufferedWriter(folder.resolve("auction.jsonl"));
                Writer bids = Files.newBufferedWriter(folder.resolve("bid.jsonl"));
                Writer side = Files.newBufferedWriter(folder.resolve("side.jsonl"))) {
            while (generator.hasNext()) {
                var event = generator.nextEvent().event;
                var person = event.newPerson;
                var auction = event.newAuction;
                var bid = event.bid;
                if (person != null) {
                    line(
                            people,
                            "id name email card city state joined extra",
                            person.id,
                            person.name,
                            person.emailAddress,
                            person.creditCard,
                            person.city,
                            person.state,
                            person.dateTime.toString(),
                            person.extra);
                } else if (auction != null) {
                    line(
                            auctions,
                            "id item description initial_bid reserve opened expires seller category extra",
                            auction.id,
                            auction.itemName,
                            auction.description,
                            auction.initialBid,
                            auction.reserve,
                            auction.dateTime.toString(),
                            auction.expires.toString(),
                            auction.seller,
                            auction.category,
                            auction.extra);
                } else if (bid != null) {
                    // Beam's bids have no channel. Half come from four, and of the others nine in
                    // ten have an id.
                    int channel =
                            random.nextBoolean()
                                    ? random.nextInt(HOT_CHANNELS.size())
                                    : random.nextInt(CHANNELS);
                    boolean hot = channel < HOT_CHANNELS.size();
                    String url =
                            "https://shop.example/%x/%x/%x/item.htm?query=1%s"
                                    .formatted(
                                            channel * 7919,
                                            channel * 104_729,
                                            channel * 31,
                                            hot || channel % 10 == 0
                                                    ? ""
                                                    : "&channel_id=" + channel);
                    line(
                            bids,
                            "auction bidder price channel url ts extra",
                            bid.auction,
                            bid.bidder,
                            bid.price,
                            hot ? HOT_CHANNELS.get(channel) : "channel-" + channel,
                            url,
                            bid.dateTime.toString(),
                            bid.extra);
                }
            }
            for (int slot = 0; slot < SIDE_ROWS; slot++) {
                line(side, "slot label", slot, "label " + slot);
            }
        }
        return folder;
    }

    private static void line(Writer out, String names, Object... values) throws IOException {
        Map<String, Object> record = new LinkedHashMap<>();
        Stream.of(names.split(" ")).forEach(name -> record.put(name, values[record.size()]));
        out.write(JsonText.of(record) + "\n");
    }
}
