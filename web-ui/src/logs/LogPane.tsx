import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useLayoutEffect, useMemo, useRef } from "react";
import { Link, useSearchParams } from "react-router";
import { timeOfDay } from "../format/text";
import { piecesOf } from "./ansi";
import type { Line } from "./LogStream";

const LINE_HEIGHT = 20;
const lineHeight = () => LINE_HEIGHT;
/** The characters of a line's number, time and node. */
const MARGIN_WIDTH = 32;

/** Lines, of which only those in view exist in the page. */
export function LogPane(props: {
  lines: Line[];
  width: number;
  pattern?: RegExp;
  /** The number of a line to mark and bring into view. */
  current?: number;
  following: boolean;
  onFollowing: (following: boolean) => void;
  whenEmpty: string;
  nameOfStep: (step: string) => string;
}) {
  const { lines, current, following, onFollowing } = props;
  const pane = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => pane.current,
    estimateSize: lineHeight,
    overscan: 12,
    paddingStart: 8,
    paddingEnd: 8,
  });
  const currentRow = useMemo(
    () => (current ? lines.findIndex((line) => line.number === current) : -1),
    [lines, current],
  );

  const scrollTo = (top: number) => {
    const element = pane.current as HTMLElement;
    element.scrollTop = top;
    lastTop.current = element.scrollTop;
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: each new line moves the end
  useLayoutEffect(() => {
    if (following) {
      scrollTo(rows.getTotalSize());
    }
  }, [following, lines]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only another line is a reason to move
  useLayoutEffect(() => {
    const { scrollTop, clientHeight } = pane.current as HTMLElement;
    const top = currentRow * LINE_HEIGHT;
    if (
      currentRow >= 0 &&
      !following &&
      (top < scrollTop || top > scrollTop + clientHeight - 2 * LINE_HEIGHT)
    ) {
      scrollTo(top - clientHeight / 2);
    }
  }, [currentRow]);

  /** Scrolling up pauses, and scrolling down to the end follows again. */
  const onScroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = pane.current as HTMLElement;
    const atEnd = scrollHeight - scrollTop - clientHeight < 4;
    if (atEnd ? scrollTop > lastTop.current : scrollTop < lastTop.current) {
      onFollowing(atEnd);
    }
    lastTop.current = scrollTop;
  };

  return (
    <div
      ref={pane}
      className="log-pane"
      role="log"
      aria-label="Log"
      aria-live="off"
      tabIndex={0}
      onScroll={onScroll}
      onWheel={(event) => event.deltaY < 0 && lastTop.current > 0 && onFollowing(false)}
    >
      {lines.length === 0 && <p className="log-empty">{props.whenEmpty}</p>}
      <div style={{ height: rows.getTotalSize(), minWidth: `${props.width + MARGIN_WIDTH}ch` }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const line = lines[index] as Line;
          return (
            <Row
              key={line.number}
              line={line}
              node={props.nameOfStep(line.step)}
              top={start}
              pattern={props.pattern}
              isCurrent={index === currentRow}
              startsAttempt={line.attempt > (lines[index - 1]?.attempt ?? 1)}
              onFollowing={onFollowing}
            />
          );
        })}
      </div>
    </div>
  );
}

const Row = memo(function Row(props: {
  line: Line;
  node: string;
  top: number;
  pattern?: RegExp;
  isCurrent: boolean;
  startsAttempt: boolean;
  onFollowing: (following: boolean) => void;
}) {
  const { line } = props;
  const address = new URLSearchParams(useSearchParams()[0]);
  address.set("line", String(line.number));
  return (
    <div
      className="log-line"
      data-level={line.level}
      aria-current={props.isCurrent}
      style={{ top: props.top }}
    >
      <Link
        to={`?${address}`}
        replace
        preventScrollReset
        tabIndex={-1}
        onClick={() => props.onFollowing(false)}
      >
        {line.number}
      </Link>
      <time dateTime={line.time}>{timeOfDay(line.time)}</time>
      <span className="log-node" data-tint={Number(line.step.replace(/\D/g, "")) % 4}>
        {props.node}
      </span>
      <span className="log-text">
        {piecesOf(line.text, props.pattern).map(({ text, colour, background, decorations, found }, index) =>
          found ? (
            <mark key={index}>{text}</mark>
          ) : (
            <span
              key={index}
              className={decorations.join(" ")}
              style={{ color: colour ?? (background && "var(--log)"), background }}
            >
              {text}
            </span>
          ),
        )}
      </span>
      {props.startsAttempt && <span className="log-attempt">attempt {line.attempt}</span>}
    </div>
  );
});
