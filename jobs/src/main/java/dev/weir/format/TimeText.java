package dev.weir.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.core.row.Time;
import java.io.IOException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Formats one column's times, reusing the text of the minute: a formatter costs more than a row.
 */
final class TimeText {

    private static final int UP_TO_SECONDS = "2026-01-22T10:01:".length();
    private static final long MINUTE = 60_000;

    private final ZoneId zone;
    private final char[] text = new char[48];
    private long minute = Time.NONE;

    /** What follows the seconds, or null if this minute has no usual form. */
    private @Nullable String offset;

    TimeText(ZoneId zone) {
        this.zone = zone;
    }

    void write(JsonGenerator json, long time) throws IOException {
        int millis = Math.floorMod(time, (int) MINUTE);
        if (time - millis != minute) {
            minute = time - millis;
            String start = Time.format(minute, zone);
            boolean usual =
                    start.startsWith(":00", UP_TO_SECONDS - 1)
                            && Time.format(minute + MINUTE - 1000, zone)
                                    .equals(
                                            start.substring(0, UP_TO_SECONDS)
                                                    + "59"
                                                    + start.substring(UP_TO_SECONDS + 2));
            offset = usual ? start.substring(UP_TO_SECONDS + 2) : null;
            start.getChars(0, UP_TO_SECONDS, text, 0);
        }
        if (offset == null) {
            json.writeString(Time.format(time, zone));
            return;
        }
        int length = UP_TO_SECONDS;
        text[length++] = (char) ('0' + millis / 10_000);
        text[length++] = (char) ('0' + millis / 1000 % 10);
        for (int rest = millis % 1000, unit = 100; rest > 0; rest %= unit, unit /= 10) {
            if (unit == 100) {
                text[length++] = '.';
            }
            text[length++] = (char) ('0' + rest / unit);
        }
        offset.getChars(0, offset.length(), text, length);
        json.writeString(text, 0, length + offset.length());
    }
}
