package dev.darban.core.settings;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Which function may hold a setting. Each gets only the secrets that it uses. */
public enum Holder {
    RECEIVER("DARBAN_DESTINATIONS_.*|DARBAN_SOURCES_[^_]+_API_(KEY|URL)"),
    WORKER("DARBAN_ORDERS_.*|DARBAN_SOURCES_[^_]+_((PREVIOUS_)?SECRET|VERIFY_TOKEN)");

    private final Pattern withheld;

    Holder(String withheld) {
        this.withheld = Pattern.compile(withheld);
    }

    public boolean holds(String setting) {
        return !withheld.matcher(setting).matches();
    }

    public Map<String, String> share(Map<String, String> settings) {
        Map<String, String> share = new TreeMap<>(settings);
        share.keySet().removeIf(setting -> !holds(setting));
        return share;
    }
}
