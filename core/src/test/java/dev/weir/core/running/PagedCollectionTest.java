package dev.weir.core.running;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.lang.reflect.Proxy;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** How a running {@code count_distinct} is spread over pages. */
class PagedCollectionTest {

    private final Map<Object, Page> pages = new HashMap<>();
    private final KeyContext context =
            (KeyContext)
                    Proxy.newProxyInstance(
                            KeyContext.class.getClassLoader(),
                            new Class<?>[] {KeyContext.class},
                            (proxy, method, arguments) ->
                                    switch (method.getName()) {
                                        case "get" -> pages.get(arguments[0]);
                                        case "put" -> pages.put(arguments[0], (Page) arguments[1]);
                                        case "remove" -> pages.remove(arguments[0]);
                                        default -> null;
                                    });
    private final PagedCollection set = new PagedCollection(0, true);

    private void addAtRandom(Set<Long> expected) {
        Random random = new Random(1);
        for (int row = 0; row < 20_000; row++) {
            long value = random.nextInt(2 + row / 2);
            expected.add(value);
            set.add(value, context);
            assertThat(set.size()).isEqualTo(expected.size());
        }
        set.clear(context);
        assertThat(pages).isEmpty();
    }

    @Test
    void aSmallSetIsOnePage() {
        for (long value = 0; value < 400; value++) {
            set.add(value % 200, context);
        }
        assertThat(set.size()).isEqualTo(200);
        assertThat(pages).hasSize(1);
    }

    @Test
    void aValueCountsOnceAtEverySize() {
        addAtRandom(new HashSet<>());
    }

    @Test
    void aStoredSetWhoseValuesAreAllPlacedByHashGoesOn() {
        int chunkOfOne = 0x9E3779B9 >>> 22;
        BytesOut chunk = new BytesOut();
        chunk.writeValues(new Object[] {1L});
        pages.put(
                PagedCollection.pageId(0, chunkOfOne),
                PagedCollection.readChunk(new BytesIn(chunk.toArray()), true));
        BitSet chunks = new BitSet();
        chunks.set(chunkOfOne);
        BytesOut stored = new BytesOut();
        stored.writeLong(1);
        stored.writeBytes(chunks.toByteArray());
        set.read(new BytesIn(stored.toArray()));

        addAtRandom(new HashSet<>(Set.of(1L)));
    }
}
