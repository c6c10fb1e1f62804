package dev.darban.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.darban.cli.Terminal;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    private static Map<String, String> parse(String text) {
        return SettingsFile.parse(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void commentsQuotesExportAndAByteOrderMarkAreRead(String lineEnd) {
        String file = "\uFEFF" + """
                export DARBAN_A=plain # why
                  # it's a comment

                DARBAN_B = 'a "b" \\n # $c'  # it's "quoted"
                DARBAN_C="a \\"b\\"\\n'c' \\\\ \\d ${HOME}"
                DARBAN_D=https://example.com/#top
                DARBAN_E='{
                  # not a comment
                }'
                DARBAN_F=type == 'x' && n > `5`
                DARBAN_G= # unset""";
        assertThat(parse(file.replace("\n", lineEnd)))
                .isEqualTo(Map.of(
                        "DARBAN_A", "plain",
                        "DARBAN_B", "a \"b\" \\n # $c",
                        "DARBAN_C", "a \"b\"\n'c' \\ \\d ${HOME}",
                        "DARBAN_D", "https://example.com/#top",
                        "DARBAN_E", "{\n  # not a comment\n}",
                        "DARBAN_F", "type == 'x' && n > `5`"));
    }

    @Test
    void anyValueIsPrintedAsALineThatReadsBackExactly() {
        int[] alphabet = "an0u \t\r\n'\"`$#\\={}“س📦\u200C\u202E\u2028\u0085\u00A0\uFEFF\uFFFD\0\uDB40\uDC01"
                .codePoints()
                .toArray();
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String value = random.ints(1 + random.nextInt(8), 0, alphabet.length)
                    .mapToObj(index -> Character.toString(alphabet[index]))
                    .collect(Collectors.joining());
            assertThat(parse(Terminal.safe(Dotenv.line("DARBAN_A", value)))).isEqualTo(Map.of("DARBAN_A", value));
        }
        String large = "'\\\"".repeat(20_000);
        assertThat(parse(Dotenv.line("DARBAN_A", large))).containsValue(large);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        hunter2                              | is neither NAME=value
        hunter2==                            | has a name that does not start with DARBAN_
        DARBAN_B="hunter2                    | has a quote
        DARBAN_B='hunter2' more              | has a quote
        DARBAN_B=“hunter2”                   | has a quote
        DARBAN_A=hunter2                     | sets DARBAN_A again, after line 2
        DARBAN_SOURCES_FLUX_SECRET=hunter2   | holds the secret DARBAN_SOURCES_FLUX_SECRET
        darban_orders_token=hunter2          | holds the secret DARBAN_ORDERS_TOKEN
        DARBAN_TABLE=hunter2                 | sets DARBAN_TABLE, which only the template
        DARBAN_LOCAL=true                    | sets DARBAN_LOCAL, which only the template
        """)
    void aBadLineIsRefusedByItsNumberAndNotEchoed(String line, String problem) {
        assertThatThrownBy(() -> parse("\nDARBAN_A='two\nlines'\n" + line + "\nDARBAN_Z=1\n"))
                .hasMessageStartingWith("line 4 " + problem)
                .hasMessageNotContainingAny("hunter2", "HUNTER2");
    }

    @Test
    void aFileThatIsEmptyHugeOrNotUtf8IsRefused() {
        assertThatThrownBy(() -> parse("\n")).hasMessageContaining("empty");
        assertThatThrownBy(() -> parse("#".repeat((1 << 20) + 1))).hasMessageContaining("1 MiB");
        assertThatThrownBy(() -> SettingsFile.parse("DARBAN_A=é".getBytes(ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
        assertThat(parse("# nothing")).isEmpty();
    }
}
