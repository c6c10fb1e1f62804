package dev.darban.core.provider.meta;

import dev.darban.core.Rig;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.UnreadableException;
import java.util.List;

/** Meta's envelopes, with single quotes for double ones. */
final class Bodies {
    private Bodies() {}

    static List<Fact> split(String body) throws UnreadableException {
        return Batch.split("dlv_1", Rig.json(body));
    }

    static String whatsApp(String field, String lists) {
        return "{'object':'whatsapp_business_account','entry':[{'id':'7','changes':[{'field':'" + field
                + "','value':{'messaging_product':'whatsapp','metadata':{'phone_number_id':'8'}," + lists + "}}]}]}";
    }

    static String messages(String... items) {
        return whatsApp("messages", "'messages':[" + String.join(",", items) + "]");
    }

    static String text(String id, String text) {
        return "{'from':'98912','id':'" + id + "','timestamp':'100','type':'text','text':{'body':'" + text + "'}}";
    }

    static String edit(String id, String text, int time) {
        return "{'from':'98912','id':'edit%d','timestamp':'%d','type':'edit','edit':{'original_message_id':'%s','message':{'type':'text','text':{'body':'%s'}}}}"
                .formatted(time, time, id, text);
    }

    static String revoke(String id) {
        return "{'from':'98912','id':'revoke','timestamp':'900','type':'revoke','revoke':{'original_message_id':'" + id
                + "'}}";
    }

    static String status(String id, String status) {
        return whatsApp(
                "messages",
                "'statuses':[{'id':'" + id + "','status':'" + status + "','timestamp':'100','recipient_id':'98912'}]");
    }

    static String entry(String object, int time, String fields) {
        return "{'object':'" + object + "','entry':[{'id':'7','time':" + time + "," + fields + "}]}";
    }

    static String messaging(String object, int time, String fields) {
        return entry(
                object,
                time,
                "'messaging':[{'sender':{'id':'55'},'recipient':{'id':'7'},'timestamp':" + time + "," + fields + "}]");
    }
}
