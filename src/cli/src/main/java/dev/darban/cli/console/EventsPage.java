package dev.darban.cli.console;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.core.Operator;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.search.Filter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The events that a filter matches, with their chart. */
record EventsPage(Deployment deployment, Operator operator, Views views) {
    /** The field that lifts the limit on how far a narrow filter reads. */
    private static final String WHOLE = "whole";

    private static final int ENTRIES_SEARCHED = 5000;
    private static final int JOBS_SEARCHED = 500;

    String render(Form form) {
        EventFilter fields = new EventFilter(deployment, operator);
        Form chosen = form.only(EventFilter.FIELDS);
        Map<String, Object> data = new HashMap<>(Map.of(
                "form", chosen,
                "states", Stream.of(JobState.values()).map(JobState::label).toList(),
                "errors", Map.of()));
        Queue<String> notes = new ConcurrentLinkedQueue<>();
        Filter filter;
        try {
            filter = fields.read(chosen, notes::add);
        } catch (Failure failure) {
            data.put("errors", fields.errors(chosen));
            return views.render("events", data);
        }
        data.putAll(
                form.has(EventFilter.SEARCH) || !filter.content().isEmpty()
                        ? found(filter, form)
                        : listed(filter, form));
        data.put("isLive", filter.content().isEmpty());
        data.put("notes", notes.stream().limit(3).toList());
        data.put("destinations", chosen.fields().isEmpty() ? Set.of() : Batches.destinations(operator));
        return views.render("events", data);
    }

    /** These come in no order of time, so all of them are read. */
    private Map<String, Object> found(Filter filter, Form form) {
        List<JobSummary> jobs = (form.has(EventFilter.SEARCH)
                        ? operator.search().find(form.text(EventFilter.SEARCH), filter).stream()
                        : operator.search().list(filter, Integer.MAX_VALUE))
                .sorted(Comparator.comparing(EventsPage::position))
                .toList();
        return Map.of(
                "page", Page.of(jobs.stream(), EventsPage::position, form),
                "chart", Chart.of(jobs, true, filter),
                "searchedTo", "");
    }

    /** The chart is that of the first page, so that it stays the same on older ones. */
    private Map<String, Object> listed(Filter filter, Form form) {
        Filter newest = limited(filter, form);
        List<JobSummary> charted =
                operator.search().list(newest, Chart.MOST).limit(Chart.MOST).toList();
        Optional<Cursor> after = Cursor.in(form);
        Filter shown = after.map(cursor -> limited(filter.between(filter.since(), Optional.of(cursor.time())), form))
                .orElse(newest);
        Page<JobSummary> page = Page.of(
                after.isEmpty() && charted.size() < Chart.MOST
                        ? charted.stream()
                        : operator.search().list(shown, Page.ROWS),
                EventsPage::position,
                form);
        boolean isCutShort = page.older().isEmpty() && !shown.since().equals(filter.since());
        return Map.of(
                "page",
                page,
                "chart",
                Chart.of(charted, charted.size() < Chart.MOST && newest.equals(filter), newest),
                "searchedTo",
                isCutShort ? shown.since().orElseThrow() : "",
                "whole",
                form.with(WHOLE, "yes").query());
    }

    /** A filter that few events match would read the whole index on every refresh, so it stops early unless asked. */
    private Filter limited(Filter filter, Form form) {
        if (form.has(WHOLE) || Stream.of("source", "type", "destination").noneMatch(form::has)) {
            return filter;
        }
        int most = filter.destination().isPresent() ? JOBS_SEARCHED : ENTRIES_SEARCHED;
        Filter wide = Filter.NONE
                .inStates(filter.jobStates().toArray(JobState[]::new))
                .between(filter.since(), filter.until());
        return operator.search()
                .list(wide, most)
                .skip(most)
                .findFirst()
                .map(last -> filter.between(Optional.of(last.createdAt()), filter.until()))
                .orElse(filter);
    }

    static Cursor position(JobSummary job) {
        return new Cursor(job.createdAt(), job.id());
    }
}
