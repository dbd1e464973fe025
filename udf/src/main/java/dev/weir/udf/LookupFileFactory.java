package dev.weir.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;

/**
 * The connector {@code weir-lookup-file}: a small file, a record on each line, as a lookup table.
 * Flink's own file connector has no lookups, and with this a lookup join moves between a file and a
 * database unchanged.
 */
public final class LookupFileFactory implements DynamicTableSourceFactory {

    private static final ConfigOption<String> PATH =
            ConfigOptions.key("path").stringType().noDefaultValue();

    @Override
    public String factoryIdentifier() {
        return "weir-lookup-file";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(PATH, FactoryUtil.FORMAT);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
        DecodingFormat<DeserializationSchema<RowData>> format =
                helper.discoverDecodingFormat(
                        DeserializationFormatFactory.class, FactoryUtil.FORMAT);
        helper.validate();
        return new FileTable(
                absolute(helper.getOptions().get(PATH)), format, context.getPhysicalRowDataType());
    }

    /** The client and the TaskManagers have working folders of their own. */
    private static String absolute(String path) {
        return path.contains(":/") || !new File(path).exists()
                ? path
                : new File(path).getAbsolutePath();
    }

    private record FileTable(
            String path, DecodingFormat<DeserializationSchema<RowData>> format, DataType rowType)
            implements LookupTableSource {

        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            List<RowData.FieldGetter> key = new ArrayList<>();
            List<RowData.FieldGetter> probe = new ArrayList<>();
            for (int[] column : context.getKeys()) {
                LogicalType type = rowType.getChildren().get(column[0]).getLogicalType();
                key.add(RowData.createFieldGetter(type, column[0]));
                probe.add(RowData.createFieldGetter(type.copy(true), probe.size()));
            }
            return LookupFunctionProvider.of(
                    new InMemory(path, format.createRuntimeDecoder(context, rowType), key, probe));
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "weir-lookup-file";
        }
    }

    /**
     * Loads the file when it opens; a key's last row wins. Public because the planner requires it.
     */
    public static final class InMemory extends LookupFunction {

        private static final long serialVersionUID = 1L;

        private final String path;
        private final DeserializationSchema<RowData> decoder;
        private final List<RowData.FieldGetter> key;
        private final List<RowData.FieldGetter> probe;
        private transient Map<List<?>, RowData> rows;

        InMemory(
                String path,
                DeserializationSchema<RowData> decoder,
                List<RowData.FieldGetter> key,
                List<RowData.FieldGetter> probe) {
            this.path = path;
            this.decoder = decoder;
            this.key = key;
            this.probe = probe;
        }

        @Override
        public void open(FunctionContext context) throws Exception {
            decoder.open(
                    new DeserializationSchema.InitializationContext() {
                        @Override
                        public MetricGroup getMetricGroup() {
                            return context.getMetricGroup();
                        }

                        @Override
                        public UserCodeClassLoader getUserCodeClassLoader() {
                            return SimpleUserCodeClassLoader.create(
                                    context.getUserCodeClassLoader());
                        }
                    });
            rows = new HashMap<>();
            Path file = new Path(path);
            try (BufferedReader lines =
                    new BufferedReader(
                            new InputStreamReader(file.getFileSystem().open(file), UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    RowData row = line.isBlank() ? null : decoder.deserialize(line.getBytes(UTF_8));
                    if (row != null) {
                        rows.put(values(row, key), row);
                    }
                }
            }
        }

        @Override
        public Collection<RowData> lookup(RowData keyRow) {
            return Stream.ofNullable(rows.get(values(keyRow, probe))).toList();
        }

        private static List<?> values(RowData row, List<RowData.FieldGetter> getters) {
            return getters.stream().map(getter -> getter.getFieldOrNull(row)).toList();
        }
    }
}
