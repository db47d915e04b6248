import { useReport } from "../../app/context";
import { OmissionsNotice } from "../../app/omissions";
import type { Catalog } from "../../data/catalog";
import { Button, IconButton } from "../../ui/controls";
import { formatCounted } from "../../ui/format";
import { type Folds, type Lane, processKey } from "./lanes";
import { TimelineSearch } from "./search";
import type { Navigation } from "./use-navigation";
import type { PathState } from "./use-path";

interface Props {
  catalog: Catalog;
  lanes: Lane[];
  navigation: Navigation;
  path: PathState;
  showsArrows: boolean;
  hasTooManyArrows: boolean;
  onShowArrows(showsArrows: boolean): void;
  onFold(folds: Folds): void;
}

function StrayNotice({ catalog, navigation }: Props) {
  return (
    <p class="notice">
      {formatCounted(catalog.strayCount, "event lies", "events lie")} far from the rest.
      <button type="button" class="link" onClick={() => navigation.move(() => catalog.whole)}>
        Show all
      </button>
    </p>
  );
}

export function Toolbar(props: Props) {
  const { catalog, lanes, navigation, path, showsArrows } = props;
  const { summary } = useReport();
  const isAllFolded = lanes.every(({ kind }) => kind === "process");
  const foldAll = () =>
    props.onFold(
      Object.fromEntries(catalog.processes.map((_, index) => [processKey(index), !isAllFolded])),
    );
  return (
    <div class="toolbar">
      <TimelineSearch />
      <OmissionsNotice
        onShow={(startNs, endNs) =>
          navigation.move(() => ({
            startNs: startNs - catalog.zeroSeconds * 1e9,
            endNs: endNs - catalog.zeroSeconds * 1e9,
          }))
        }
      />
      {catalog.strayCount > 0 && <StrayNotice {...props} />}
      {summary.has_ranks && summary.sources.length > 1 && (
        <p class="notice is-whole">Clocks are aligned</p>
      )}
      <span class="spacer" />
      {props.hasTooManyArrows && (
        <p class="notice" title="Or select a span">
          Zoom in for arrows
        </p>
      )}
      {summary.has_path && (
        <Button
          icon="timeline"
          label="Critical path"
          isPressed={path.isShown}
          onClick={() => path.setIsShown(!path.isShown)}
        />
      )}
      {catalog.hasLinks && (
        <Button
          icon="arrows"
          label="Arrows"
          isPressed={showsArrows}
          onClick={() => props.onShowArrows(!showsArrows)}
        />
      )}
      <IconButton
        icon={isAllFolded ? "unfold" : "fold"}
        label={isAllFolded ? "Unfold all processes" : "Fold all processes"}
        onClick={foldAll}
      />
      <IconButton icon="minus" label="Zoom out" onClick={navigation.zoomOut} />
      <IconButton icon="plus" label="Zoom in" onClick={navigation.zoomIn} />
      <IconButton icon="fit" label="Reset the zoom" onClick={navigation.reset} />
    </div>
  );
}
