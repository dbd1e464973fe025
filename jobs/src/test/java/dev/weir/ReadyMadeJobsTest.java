package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Run;
import dev.weir.testkit.JsonLines;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every job under conf/jobs gives the answer that its comment promises. */
class ReadyMadeJobsTest {

    /** The job, the columns compared, their rows, and the main input's figures. */
    private static final String EXPECTED =
            """
            revenue              | orders revenue | 3,51.00; 2,65.00; 1,25.00 | 7,6,0,0,1,0,0
            revenue-drop-late    | orders revenue | 3,51.00; 2,65.00; 1,25.00 | 7,6,0,0,1,0,0
            revenue-with-updates | revenue change revision | 51.00,insert,1; 66.00,update,2; 65.00,insert,1; 25.00,insert,1 | 7,7,0,0,0,0,0
            revenue-sliding      | revenue | 51.00; 131.00; 65.00; 25.00; 25.00 | 7,6,0,0,1,0,0
            revenue-cumulating   | revenue | 51.00; 131.00; 131.00; 25.00; 25.00 | 7,6,0,0,1,0,0
            sessions             | customer_id revenue | 1,75.00; 2,9.00; 3,12.00; 3,25.00; 4,20.00; 6,15.00 | 7,7,0,0,0,0,0
            large-orders         | order_id tax | 110,5.70; 112,8.55; 113,2.28; 114,3.80; 160,2.85; 161,4.75 | 7,6,1,0,0,0,0
            running-total        | total | 30.00; 39.00; 84.00; 96.00; 116.00; 131.00; 156.00 | 7,7,0,0,0,0,0
            customer-totals      | average order_ids | 30.000000,[110]; 9.000000,[111]; 37.500000,[110 112]; 12.000000,[113]; 20.000000,[114]; 15.000000,[160]; 18.500000,[113 161] | 7,7,0,0,0,0,0
            balances             | account balance | alice,100.00; alice,70.00; alice,69.99; bob,55.10; bob,100.00 | 6,5,0,1,0,0,0
            active-devices       | user_id devices | u1,[phone]; u1,[laptop phone]; u1,[laptop]; u2,[tablet] | 5,5,0,0,0,0,0
            notifications        | notification_id devices | 1,[phone]; 2,[laptop phone]; 3,[]; 4,[laptop] | 5,5,0,0,0,0,0
            cpu-alerts           | host state at | db-1,firing,2026-01-22T10:10:00Z; db-1,resolved,2026-01-22T10:15:00Z; cache-1,no-data,2026-01-22T10:10:00Z | 42,42,0,0,0,0,0
            paid-orders          | order_id payment_id | 110,1; 111,3; 112,4; 113,2 | 7,6,0,0,1,0,2
            unpaid-orders        | order_id payment_id | 110,1; 111,3; 112,4; 113,2; 114,null; 161,null | 7,6,0,0,1,0,2
            orders-with-country  | order_id country | 110,US; 111,DE; 112,US; 113,IN; 114,US; 160,null; 161,IN | 7,7,0,0,0,0,1
            revenue-by-country   | country revenue | US,30.00; DE,9.00; IN,12.00; US,65.00; IN,25.00 | 7,6,0,0,1,0,0
            paid-revenue-by-country | country orders revenue | US,2,75.00; DE,1,9.00; IN,1,12.00 | 7,6,0,0,1,0,2
            best-sellers | rank sku revenue | 1,pot,24.00; 2,tea,15.00; 3,mug,9.00; 1,mug,4.25 | 4,3,1,0,0,0,0
            order-lines | sku revenue | mug,9.00; tea,3.00; pot,24.00; tea,15.00; spoon,1.20; mug,13.25 | 4,3,1,0,0,0,0
            latency-percentiles | path p50 p95 errors | /cart,44,2900,1; /search,101,310,0 | 10,10,0,0,0,0,0
            card-velocity | swipe_id swipes cities last_city | 3,3,3,Lille | 7,7,0,0,0,0,0
            monthly-revenue | window_end revenue | 2026-02-01T00:00:00+01:00,200.00; 2026-03-01T00:00:00+01:00,245.50; 2026-04-01T00:00:00+02:00,10.00 | 5,5,0,0,0,0,0
            rollup | orders revenue | 7,156.00 | 7,7,0,0,0,0,0
            funnel-by-pattern | user_id | ann | 10,10,0,0,0,0,0
            funnel | viewed carted bought | 3,2,1 | 10,10,0,0,0,0,0
            overdrafts | account balance change revision | alice,-25.00,insert,1; alice,-30.00,update,2; alice,-30.00,delete,3; bob,-2.50,insert,1 | 7,6,0,1,0,0,0
            """;

    @TempDir Path scratch;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = EXPECTED)
    void givesItsAnswer(String job, String columns, String rows, String figures) throws Exception {
        Run run = Run.job(Run.readyMade(job), scratch, "-p", 2);
        assertThat(run.results(columns.split(" "))).containsExactlyInAnyOrder(rows.split("; "));
        String main =
                JsonLines.flatten(Files.readString(run.folder().resolve("summary.json")))
                        .keySet()
                        .iterator()
                        .next()
                        .split("\\.")[1];
        assertThat(run.figures(main)).isEqualTo(figures);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void noneIsLeftOut() {
        assertThat(Run.ROOT.resolve("conf/jobs").toFile().list())
                .containsExactlyInAnyOrderElementsOf(
                        EXPECTED.lines().map(line -> line.split(" ")[0] + ".yaml").toList());
    }

    @Test
    void theTerminalShowsResultsLateRowsAndTheSummary() {
        assertThat(Run.command("run", Run.readyMade("revenue")).out())
                .containsSubsequence(
                        "results",
                        "2026-01-22T10:00:00Z",
                        "51.00",
                        "late",
                        "orders.csv:7",
                        "\"order_id\":160",
                        "summary",
                        "3 results");
    }

    @Test
    void aDiscardedRowIsStillCounted() {
        assertThat(Run.command("run", Run.readyMade("revenue-drop-late")).out())
                .doesNotContain("160")
                .containsPattern("orders +7 +6 +0 +0 +1 +0 +0");
    }
}
