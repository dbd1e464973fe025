package dev.weir.core.row;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The columns of a row, in order. */
public record Schema(List<Column> columns) implements Serializable {

    public Schema {
        columns = List.copyOf(columns);
    }

    public static Schema of(Column... columns) {
        return new Schema(List.of(columns));
    }

    public int size() {
        return columns.size();
    }

    public String name(int index) {
        return columns.get(index).name();
    }

    public Type type(int index) {
        return columns.get(index).type();
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** The column's index, or -1. */
    public int indexOf(String name) {
        return names().indexOf(name);
    }

    public Schema select(int... indexes) {
        return new Schema(Arrays.stream(indexes).mapToObj(columns::get).toList());
    }

    public Schema plus(Schema more) {
        return new Schema(Stream.concat(columns.stream(), more.columns.stream()).toList());
    }

    public Schema plus(String name, Type type) {
        return plus(of(new Column(name, type)));
    }

    @Override
    public String toString() {
        return columns.toString();
    }
}
