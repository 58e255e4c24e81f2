import java.util.HashMap;
import java.util.Map;

/** WORKLOAD [NAME=VALUE ...], as the native drivers take it. */
record Command(String workload, Map<String, String> values) {
  static Command parse(String[] words) {
    if (words.length == 0) throw new IllegalArgumentException("usage: Driver WORKLOAD [NAME=VALUE ...]");
    var values = new HashMap<String, String>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      if (pair.length != 2) throw new IllegalArgumentException("not NAME=VALUE: " + words[i]);
      values.put(pair[0], pair[1]);
    }
    return new Command(words[0], values);
  }

  Command with(String name, double value) {
    var changed = new HashMap<>(values);
    changed.put(name, Double.toString(value));
    return new Command(workload, changed);
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  double number(String name, double fallback) {
    return has(name) ? Double.parseDouble(values.get(name)) : fallback;
  }

  int count(String name, int fallback) {
    return (int) number(name, fallback);
  }

  int workers() {
    return count("workers", 2);
  }

  int producers() {
    return count("producers", 1);
  }

  int tasks() {
    return count("tasks", 1_000_000);
  }

  long budgetNs() {
    return (long) (number("seconds", 0.1) * 1e9);
  }
}
