export interface FrameInfo {
  origin?: string;
  parentId: number;
  documentId?: string;
}

export interface TabInfo {
  incognito: boolean;
  frames: Map<number, FrameInfo>;
}

/** The origins of a frame and its parents, innermost first. */
export function ancestry({ frames }: TabInfo, frameId: number): (string | undefined)[] {
  const origins: (string | undefined)[] = [];
  for (let frame = frames.get(frameId); frame; frame = frames.get(frame.parentId)) origins.push(frame.origin);
  return origins;
}
