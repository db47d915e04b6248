// A sortable table that has elements only for the rows in sight.
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { ClippedName } from "./figures";
import { formatBytes, formatCount, formatDuration, formatNumber, formatShare } from "./format";
import { runKeyAction, useKeptState, useScroller } from "./hooks";
import { Icon } from "./icon";

// The heading is as high as a row.
const ROW_HEIGHT = 32;
const SPARE_ROWS = 8;

export interface Column<Row> {
  /** Its cells get the class `column-ID`. */
  id: string;
  title: string;
  explanation: string;
  /** Text is aligned left and shares out the spare width, as does a picture. */
  kind?: "text" | "picture";
  show(row: Row): ComponentChildren;
  sortKey(row: Row): number | string;
}

interface Order {
  id: string;
  isDescending: boolean;
}

const idOf = (title: string) => title.toLowerCase().replaceAll(" ", "-");

/** Makes columns of figures that may be unknown, which sort below all others. */
export const figureColumn =
  (format: (value: number) => string) =>
  <Row,>(title: string, explanation: string, pick: (row: Row) => number | null): Column<Row> => ({
    id: idOf(title),
    title,
    explanation,
    show(row) {
      const value = pick(row);
      return value === null ? "–" : format(value);
    },
    sortKey: (row) => pick(row) ?? -Infinity,
  });

export const durationColumn = figureColumn(formatDuration);
export const countColumn = figureColumn(formatCount);
export const numberColumn = figureColumn(formatNumber);
export const shareColumn = figureColumn(formatShare);
export const bytesColumn = figureColumn(formatBytes);

export const textColumn = <Row,>(
  title: string,
  explanation: string,
  pick: (row: Row) => string | null,
): Column<Row> => ({
  id: idOf(title),
  title,
  explanation,
  kind: "text",
  show: (row) => <ClippedName name={pick(row) ?? "–"} />,
  sortKey: (row) => pick(row)?.toLowerCase() ?? "",
});

function sorted<Row>(rows: Row[], column: Column<Row> | undefined, isDescending: boolean) {
  const sign = isDescending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column?.sortKey(row) ?? 0 }))
    .sort(({ key: left }, { key: right }) => sign * (Number(left > right) - Number(left < right)))
    .map(({ row }) => row);
}

const classOf = <Row,>({ id, kind }: Column<Row>) => `column-${id} ${kind ? `is-${kind}` : ""}`;

function Heading<Row>(props: { column: Column<Row>; order: Order; onSort?(): void }) {
  const { column, order } = props;
  const isSorted = order.id === column.id;
  const direction = order.isDescending ? "descending" : "ascending";
  return (
    <th scope="col" class={classOf(column)} aria-sort={isSorted ? direction : undefined}>
      {props.onSort ? (
        <button type="button" title={column.explanation} onClick={props.onSort}>
          {column.title}
          {isSorted && <Icon name={order.isDescending ? "down" : "up"} />}
        </button>
      ) : (
        <span title={column.explanation}>{column.title}</span>
      )}
    </th>
  );
}

interface Props<Row> {
  /** Names the table, and keeps its order and place while another view is open. */
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** The column that it is first sorted by, largest first. Without one, rows keep their order. */
  sortedBy?: string;
  /** For rows whose order is their meaning, as a tree's is. Headings then do not sort. */
  keepsOrder?: boolean;
  /** Without it, the table fills the view. */
  mostRows?: number;
  empty?: string;
  /** For a table whose current row is the shared selection. Arrow keys then choose rows too. */
  isSelected?(row: Row): boolean;
  /** A row that was picked somewhere else. It becomes the current one, until the keys move on. */
  picked?: Row;
  onChoose?(row: Row): void;
}

export function DataTable<Row>(props: Props<Row>) {
  const { label, columns, mostRows, isSelected, onChoose } = props;
  const firstOrder = { id: props.sortedBy ?? "", isDescending: true };
  const [order, setOrder] = useKeptState<Order>(`order of ${label}`, firstOrder);
  const sortColumn = columns.find(({ id }) => id === order.id);
  const rows = useMemo(
    () => sorted(props.rows, sortColumn, order.isDescending),
    [props.rows, order],
  );
  const [focused, setFocused] = useState<Row>();
  useEffect(() => {
    if (props.picked !== undefined) {
      setFocused(props.picked);
    }
  }, [props.picked]);
  const current = rows.findIndex(isSelected ?? ((row) => row === focused));
  const scroller = useScroller(label);
  const rowsInSight = Math.ceil(scroller.height / ROW_HEIGHT);
  const first = Math.max(Math.floor(scroller.top / ROW_HEIGHT) - SPARE_ROWS, 0);

  useEffect(() => {
    if (current >= 0) {
      scroller.reveal((current + 1) * ROW_HEIGHT, ROW_HEIGHT, ROW_HEIGHT);
    }
  }, [rows[current]]);

  // Figures begin with the largest, and words from A.
  function sortBy({ id, sortKey }: Column<Row>) {
    const isNumeric = rows.length > 0 && typeof sortKey(rows[0]) === "number";
    setOrder({ id, isDescending: id === order.id ? !order.isDescending : isNumeric });
  }

  function moveTo(index: number) {
    const row = rows[Math.min(Math.max(index, 0), rows.length - 1)];
    if (row !== undefined) {
      (isSelected ? onChoose : setFocused)?.(row);
    }
  }

  const keys = {
    ArrowUp: () => moveTo(current - 1),
    ArrowDown: () => moveTo(current + 1),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length),
    Enter: () => current >= 0 && onChoose?.(rows[current]),
  };
  const shownRows = Math.min(Math.max(rows.length, 2 * Number(rows.length === 0)), mostRows ?? 0);

  return (
    <div
      class="scroller"
      style={mostRows ? { height: (shownRows + 1) * ROW_HEIGHT } : undefined}
      {...scroller.props}
    >
      <table
        class={`data-table ${onChoose ? "has-choice" : ""}`}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA allows a table to be a grid
        role="grid"
        aria-label={label}
        aria-rowcount={rows.length + 1}
        tabIndex={0}
        style={{ "--row-height": `${ROW_HEIGHT}px` }}
        onKeyDown={(event) => event.target === event.currentTarget && runKeyAction(event, keys)}
      >
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <Heading
                key={column.id}
                column={column}
                order={order}
                onSort={props.keepsOrder ? undefined : () => sortBy(column)}
              />
            ))}
          </tr>
        </thead>
        <tbody style={{ height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}>
          {rows.slice(first, first + rowsInSight + 2 * SPARE_ROWS).map((row, offset) => (
            <tr
              key={first + offset}
              aria-rowindex={first + offset + 2}
              aria-selected={first + offset === current}
              onClick={() => onChoose?.(row)}
            >
              {columns.map((column) => (
                <td key={column.id} class={classOf(column)}>
                  {column.show(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p class="empty">{props.empty ?? "No name matches."}</p>}
    </div>
  );
}
