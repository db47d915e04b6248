import { useKeptState } from "../../ui/hooks";

/** Which of the section's steps is chosen. The Path view and the timeline share it. */
export function usePathChoice() {
  const [index, setIndex] = useKeptState("path step", 0);
  const [isShown, setIsShown] = useKeptState("shows path", false);
  // Until the timeline has brought it into sight.
  const [isSought, setIsSought] = useKeptState("seeks path", false);
  return { index, setIndex, isShown, setIsShown, isSought, setIsSought };
}
