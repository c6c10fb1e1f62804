package dev.darban.core.settings;

import java.util.List;

/** Names every wrong or missing setting by its environment name, and quotes no value. */
public final class InvalidSettingsException extends RuntimeException {
    public InvalidSettingsException(List<String> problems) {
        super(String.join("; ", problems));
    }
}
