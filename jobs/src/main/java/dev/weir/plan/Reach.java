package dev.weir.plan;

/** How far the check of a job goes beyond the job file's text. */
public enum Reach {
    NOTHING,
    FILES,
    SERVERS
}
