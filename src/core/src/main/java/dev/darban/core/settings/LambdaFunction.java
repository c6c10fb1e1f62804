package dev.darban.core.settings;

import java.util.Map;
import java.util.TreeMap;

/** The two functions, each of which has a secret of its own. */
public enum LambdaFunction {
    RECEIVER,
    WORKER;

    public boolean holds(String setting) {
        return SettingKind.of(setting).isHeldBy(this);
    }

    public Map<String, String> share(Map<String, String> settings) {
        Map<String, String> share = new TreeMap<>(settings);
        share.keySet().removeIf(setting -> !holds(setting));
        return share;
    }
}
