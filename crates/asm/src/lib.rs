//! 8086 procedures on iced-x86, with named labels, data and a listing.
