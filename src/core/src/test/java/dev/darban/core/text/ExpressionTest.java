package dev.darban.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Rig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final JsonNode EVENT =
            Rig.json("{'id':9007199254740993,'n':[1.10,1e5,-0],'t':'سلام\u200c 📦','huge':1e99999999999}");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
        id == `9007199254740993`    ; true
        id == `9007199254740992`    ; false
        {a: n, b: id}.a             ; [1.10,1e5,-0]
        [id, `1.50`]                ; [9007199254740993,1.50]
        contains(n, `1.1`)          ; true
        n[1] > `99999.5`            ; true
        to_string(id)               ; "9007199254740993"
        to_number('25.5') > `25`    ; true
        max(n)                      ; 1e5
        contains(t, 'سلام')         ; true
        """)
    void numbersCompareExactlyAndKeepTheirSpelling(String expression, String result) throws Exception {
        assertThat(Json.text(Expression.parse(expression).apply(EVENT))).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
        data.amount > 100    ; character 15
        type = 'x'           ; character 6
        nothing(type)        ; character 1
        length(a, b)         ; character 1
        type == ‘x’          ; character 9
        """)
    void aMistakeIsRefusedWithItsPosition(String expression, String position) {
        assertThatThrownBy(() -> Expression.parse(expression))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(position + ":");
    }

    @ParameterizedTest
    @ValueSource(strings = {"contains(absent, 'x')", "abs(t)", "huge > `1`"})
    void aFailureQuotesNothingOfTheEvent(String expression) {
        assertThatThrownBy(() -> Expression.parse(expression).apply(EVENT))
                .isInstanceOf(Expression.FailedException.class)
                .hasMessageNotContaining("سلام");
    }
}
