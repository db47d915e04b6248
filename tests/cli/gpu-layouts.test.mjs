// Databases and reports in layouts other than the usual ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { database, NSIGHT, totalsOf } from "./databases.mjs";
import { assertRefused, issuesOf, json, summary, text, writeFolder, writeTrace } from "./weft.mjs";

const KERNELS = `CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL
    (start, end, deviceId, streamId, correlationId, globalPid, shortName, demangledName);`;

test("a table with a version in its name is read, unless the plain one has rows too", () => {
  const renamed = database(NSIGHT, "ALTER TABLE NVTX_EVENTS RENAME TO NVTX_EVENTS_V2;");
  assert.deepEqual(totalsOf(renamed), totalsOf(database(NSIGHT)));
  const both = database(NSIGHT, "CREATE TABLE NVTX_EVENTS_V2 AS SELECT * FROM NVTX_EVENTS;");
  assert.deepEqual(issuesOf(summary(both)), { unread_table: 1 });
});

test("GPU work in an unknown table is a loss", () => {
  const table = "CREATE TABLE CUPTI_ACTIVITY_KIND_NEW AS SELECT 1 start, 2 end, 7 streamId;";
  assert.deepEqual(issuesOf(summary(database(NSIGHT, table))), { unread_table: 1 });
});

test("normalised times are not moved again", () => {
  const exported = (start, stream) =>
    database(
      KERNELS,
      `INSERT INTO StringIds VALUES (1, 'k');
      INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
        VALUES (1790000006000000000, 1790000006000001000, 0, ${stream}, 1, 1 << 24, 1, 1);
      CREATE TABLE TARGET_INFO_SESSION_START_TIME AS SELECT ${start}000000000 AS utcEpochNs;`,
    );
  const answer = summary(exported(1790000000, 7), exported(1790000005, 8));
  assert.deepEqual([answer.span_count, answer.duration_ns], [2, 1000]);
});

test("a wait names the stream of its own process's latest record of the event", () => {
  const path = database(
    KERNELS,
    `CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT
      (timestamp, streamId, correlationId, globalPid, eventId);
    INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (0, 20, 2, 1 << 24, 9),
      (0, 21, 4, 1 << 24, 9), (0, 22, 8, 1 << 24, 9), (0, 23, 5, 2 << 24, 9);
    CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION AS
      SELECT 5 start, 6 end, 0 deviceId, 28 streamId, 6 correlationId, 1 << 24 globalPid, 9 eventId;`,
  );
  const valuesOf = (key) => Object.keys(totalsOf(path, "--group", `arg:${key}`));
  const keys = ["stream", "wait_on_stream", "wait_on_cuda_event_record_corr_id"];
  assert.deepEqual(keys.flatMap(valuesOf), ["28", "21", "4"]);
  assert.deepEqual(issuesOf(summary(path)), {});
});

test("a kernel keeps the namespace that says it communicates", () => {
  const signatures = ["void deep_ep::intranode::dispatch<8>(int*)", "void moe::dispatch<8>(int*)"];
  const exported = database(
    KERNELS,
    `INSERT INTO StringIds VALUES (1, 'dispatch'), (2, '${signatures[0]}'), (3, '${signatures[1]}');
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1, 3, 0, 7, 1, 0, 1, 2), (3, 8, 0, 7, 2, 0, 1, 3);`,
  );
  const report = writeTrace(`Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp
    2,${signatures[0]},1,3\n2,${signatures[1]},3,8\n`);
  for (const path of [exported, report]) {
    assert.deepEqual(totalsOf(path), { "deep_ep::intranode::dispatch": [1, 2], dispatch: [1, 5] });
  }
});

test("MSCCL's kernels communicate", () => {
  const report = writeTrace(`Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp
2,"mscclKernel_Sum_hip_bfloat16_Simple_false(ncclDevComm*, mscclAlgo*)",1000000,1900000\n`);
  assert.equal(json("gpu", report).devices[0].comm_ns, 900_000);
});

test("calls of the operating system are not CUDA's, whatever their file is called", () => {
  const sum = (name) => `Time (%),Total Time (ns),Num Calls,Name\n100.0,5000,10,${name}\n`;
  for (const name of ["r_osrt_sum.csv", "renamed.csv"]) {
    const folder = writeFolder({ "r_cuda_api_sum.csv": sum("cudaFree"), [name]: sum("poll") });
    assert.match(text("values", folder), /cudaFree/);
    assert.doesNotMatch(text("values", folder), /poll/);
  }
});

test("ROCm's other files are named, with what to use instead", () => {
  const fourth = database(`CREATE TABLE rocpd_string_u (id, string);
    CREATE TABLE rocpd_kernel_dispatch_u AS SELECT 1 start_id, 2 end_id;
    CREATE TABLE rocpd_metadata_u AS SELECT 'schema_version' tag, '4.0.0' value;`);
  for (const [path, name] of [
    [fourth, /schema version 4\.0\.0/],
    [database('CREATE TABLE HIP (BeginNs, EndNs, pid, tid, Name, "Index");'), /of rocprof 1/],
    [writeTrace('"Index","KernelName","gpu-id","BeginNs","EndNs"\n0,"k",0,1,2\n'), /of rocprof 1/],
    [writeTrace('"Name","Calls","TotalDurationNs","AverageNs"\n"k",1,2,2\n'), /of rocprof 1/],
    [writeTrace('{"rocprofiler-sdk-tool": [{"metadata": {"pid": 1}}]}'), /rocprofv3's own JSON/],
  ]) {
    assert.match(assertRefused(["top", path], name), /record with `.*--output-format/);
  }
});
