//! Edits that mend an error, each checked before it is offered.
