#include "questions/inputs.h"
#include "questions/ranks/reading.h"
#include "questions/ranks/result.h"

#define MOST_COLLECTIVES_IN_PAGE 200

static bool prepare(struct request *request, struct error *error) {
    return request->traces.count > 0 ||
           error_set(error, "ranks needs a trace of each rank: a folder, or the files.");
}

// A missing rank is lost data too, and a call without a match is an issue.
static struct weft_verdict judge(const struct ranks_result *result) {
    const struct ranks *ranks = &result->ranks;
    struct buffer health = {0};
    buffer_append(&health, result->caveats);
    if (health_has_issues(&ranks->health)) {
        buffer_append(&health, health.length > 0 ? TEXT(" ") : TEXT(""));
        health_describe(&ranks->health, &health);
    }
    return (struct weft_verdict){.has_loss = ranks->missing_count > 0,
                                 .has_issues = ranks->unmatched_count + ranks->incomplete_count > 0,
                                 .health = health.length > 0 ? health.bytes : NULL,
                                 .conclusion = result->sentence.bytes};
}

static bool answer_ranks(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    struct file_list files = {0};
    const struct digest *digests =
        inputs_list(request->traces, &files, error) ? ranks_read(request, &files, error) : NULL;
    if (!digests) {
        return false;
    }
    struct ranks ranks = ranks_compare(digests, files.files.count);
    if (ranks.rows.count == 0 && ranks.left_out.count > 0) {
        return error_set(error, "there is no rank to compare: %s", ranks.left_out.items[0].bytes);
    }
    answer_with_health(answer, &ranks.health, &ranks.strings);
    if (ranks.rows.count == 0) {
        return error_set(error, "there is no rank to compare: no trace has timed events.");
    }
    rank_differences differences = ranks.straggler.row
                                       ? ranks_read_differences(request, &files, &ranks)
                                       : (rank_differences){0};
    struct ranks_result result = ranks_tabulate(&ranks, differences, request->limit);
    answer_keep(answer, &result);
    answer->main_table = table_of_array(rank_row_type, ranks.rows);
    answer->verdict = judge(&result);
    return true;
}

// The page's ranks are all in its one trace.
static struct table make_section(const struct page *page) {
    const struct ranks *ranks = page->ranks;
    if (!ranks) {
        return (struct table){0};
    }
    rank_differences differences =
        ranks->straggler.row
            ? ranks_explain(ranks, page->trace, page->trace, request_gpu_filter(page->request))
            : (rank_differences){0};
    struct ranks_result result = ranks_tabulate(ranks, differences, MOST_COLLECTIVES_IN_PAGE);
    return page_keep(ranks_type, &result);
}

static const struct option_type ranks_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    GPU_OPTIONS,
    {0},
};

const struct question ranks_question = {
    .usage =
        {
            .name = "ranks",
            .purpose = "which rank held the others up, and why",
            .description =
                "Takes one trace a rank. Matches their collectives, aligns their clocks, splits "
                "communication into waiting and transferring, and names the straggler and what it "
                "did differently. Only a few files are in memory at a time.",
            .options = ranks_options,
        },
    .schema = "weft.ranks/1",
    .type = &ranks_type,
    .reads_own_inputs = true,
    .prepare = prepare,
    .answer = answer_ranks,
    .write_text = ranks_write_text,
    .page_sections = PAGE_SECTIONS({.name = "ranks", .make = make_section, .may_be_absent = true}),
};
