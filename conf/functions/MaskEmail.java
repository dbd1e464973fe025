import org.apache.flink.table.functions.ScalarFunction;

/** Keeps the first letter of an address, and its domain. */
public class MaskEmail extends ScalarFunction {
    public String eval(String address) {
        if (address == null) {
            return null;
        }
        if (address.indexOf('@') < 1) {
            throw new IllegalArgumentException("it is no email address");
        }
        return address.charAt(0) + "***" + address.substring(address.indexOf('@'));
    }
}
