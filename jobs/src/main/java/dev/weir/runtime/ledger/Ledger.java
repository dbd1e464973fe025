package dev.weir.runtime.ledger;

import dev.weir.core.rule.Figure;
import dev.weir.runtime.state.StateSignature;
import dev.weir.wire.Codec;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Adds up every operator's counts, and sorts late from rejected rows. The totals live here, in one
 * subtask that finishes last, because Flink drops the state of a subtask that has finished.
 */
public final class Ledger extends AbstractStreamOperator<@Nullable Object[]>
        implements OneInputStreamOperator<@Nullable Object[], @Nullable Object[]> {

    public static final String UID = "ledger";

    /** The job accumulator that holds the summary as JSON. */
    public static final String ACCUMULATOR = "weir-summary";

    /** The main output has the late rows. */
    public static final OutputTag<@Nullable Object[]> REJECTED =
            new OutputTag<>("rejected", Codec.ROW.info());

    private static final long serialVersionUID = 1L;
    private static final int MAX_CAUSES = 50;
    private static final Pattern VALUES = Pattern.compile("(?s)'.*'|\\d+");

    private final Accounts accounts;
    private final StateSignature signature;
    private final Observer.Handle observer;

    private transient ListState<@Nullable Object[]> state;
    private transient Map<String, Long> counts;
    private transient Map<String, String> examples;

    public Ledger(Accounts accounts, StateSignature signature, Observer.Handle observer) {
        this.accounts = accounts;
        this.signature = signature;
        this.observer = observer;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        signature.guard(context.getOperatorStateStore());
        counts = new ConcurrentSkipListMap<>();
        examples = new ConcurrentSkipListMap<>();
        state =
                context.getOperatorStateStore()
                        .getListState(new ListStateDescriptor<>("counts", Codec.ROW.info()));
        for (@Nullable Object[] row : state.get()) {
            counts.put(Notices.text(row, 0), (Long) row[1]);
            if (row[2] instanceof String example) {
                examples.put(Notices.text(row, 0), example);
            }
        }
    }

    @Override
    public void open() {
        MetricGroup weir = getMetricGroup().addGroup("weir");
        gauge(weir, Summary.RESULTS, Summary.RESULTS);
        for (Accounts.Account input : accounts.inputs()) {
            for (Figure figure : Figure.values()) {
                gauge(
                        weir.addGroup("input", input.name()),
                        figure.label(),
                        Summary.figure(input.name(), figure));
            }
        }
        observer.get().onCounts(this::summary);
    }

    private void gauge(MetricGroup group, String metric, String count) {
        group.gauge(metric, () -> counts.getOrDefault(count, 0L));
    }

    @Override
    public void processElement(StreamRecord<@Nullable Object[]> record) {
        @Nullable Object[] notice = record.getValue();
        switch (Notices.kind(notice)) {
            case COUNT -> counts.merge(Notices.text(notice, 0), (Long) notice[1], Long::sum);
            case LATE -> output.collect(record);
            case REJECTED -> {
                countCause(notice);
                output.collect(REJECTED, record);
            }
        }
    }

    private void countCause(@Nullable Object[] notice) {
        String reason = Notices.text(notice, 2);
        String cause =
                Summary.CAUSE
                        + Notices.text(notice, 0)
                        + "/"
                        + VALUES.matcher(reason).replaceAll("");
        if (examples.containsKey(cause) || examples.size() < MAX_CAUSES) {
            examples.putIfAbsent(cause, Notices.text(notice, 1) + ": " + reason);
            counts.merge(cause, 1L, Long::sum);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.clear();
        for (Map.Entry<String, Long> count : counts.entrySet()) {
            state.add(
                    new @Nullable Object[] {
                        count.getKey(), count.getValue(), examples.get(count.getKey())
                    });
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        observer.get().onCheckpoint(summary());
    }

    @Override
    public void finish() {
        ListAccumulator<String> summary = new ListAccumulator<>();
        summary.add(summary().json());
        getRuntimeContext().addAccumulator(ACCUMULATOR, summary);
    }

    /** Safe from any thread. */
    private Summary summary() {
        return new Summary(accounts, new TreeMap<>(counts), new TreeMap<>(examples));
    }
}
