// What src/report/overview.c writes: the answer to `weft summary`, and what the report has and
// lacks. It is plain text before everything else, so that the Overview never waits for the payload.
import type { Answers, Heading, Offers, ReportContents } from "./described";

export type Summary = Heading & Answers["summary"] & Offers & ReportContents;
