//! Turns Arclight's remarks, counts and runtime events into reports.
