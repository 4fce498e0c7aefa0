package dram

// Stats counts what memory has done. Times are sums, so that two readings can be subtracted.
type Stats struct {
	Reads        uint64 `stat:"reads" help:"read requests accepted"`
	Writes       uint64 `stat:"writes" help:"write requests accepted"`
	BytesRead    uint64 `stat:"bytes_read" help:"bytes that reads asked for"`
	BytesWritten uint64 `stat:"bytes_written" help:"bytes that writes carried"`
	ReadTime     uint64 `stat:"read_time_ps" help:"time from accepting each read to answering it, summed"`

	// DDR3 is nil for a memory of fixed latency.
	DDR3 *DDR3Stats `stat:"ddr3"`
}

// DDR3Stats counts what the controller and the devices have done.
type DDR3Stats struct {
	ReadBursts     uint64 `stat:"read_bursts" help:"bursts that reads were split into, those served by the write queue included"`
	WriteBursts    uint64 `stat:"write_bursts" help:"bursts that writes were split into, merged ones included"`
	ForwardedReads uint64 `stat:"forwarded_reads" help:"read bursts served by the write queue"`
	MergedWrites   uint64 `stat:"merged_writes" help:"write bursts merged with one already queued"`
	RefusedReads   uint64 `stat:"refused_reads" help:"reads that found the read queue full"`
	RefusedWrites  uint64 `stat:"refused_writes" help:"writes that found the write queue full"`
	WriteQueueArea uint64 `stat:"write_queue_area_ps" help:"time that bursts spent in the write queue, summed: over the elapsed time, its mean length"`
	DeviceReads    uint64 `stat:"device_reads" help:"RD commands"`
	DeviceWrites   uint64 `stat:"device_writes" help:"WR commands"`
	ReadRowHits    uint64 `stat:"read_row_hits" help:"RD commands that found their row open"`
	WriteRowHits   uint64 `stat:"write_row_hits" help:"WR commands that found their row open"`
	Activates      uint64 `stat:"activates" help:"ACT commands"`
	Precharges     uint64 `stat:"precharges" help:"rows closed"`
	Refreshes      uint64 `stat:"refreshes" help:"REF commands, over all ranks"`
	Turnarounds    uint64 `stat:"turnarounds" help:"changes of the data bus between reading and writing"`
	QueueTime      uint64 `stat:"queue_time_ps" help:"time from queueing each read burst to its RD, summed"`
	AccessTime     uint64 `stat:"access_time_ps" help:"time from queueing each read burst to the end of its data, summed: over the elapsed time, the mean length of the read queue"`
	BusTime        uint64 `stat:"bus_time_ps" help:"time for which the data bus was busy"`
}

// RowHitRate returns the share of RD and WR commands that found their row open, or 0 if there were none.
func (s *DDR3Stats) RowHitRate() float64 {
	return float64(s.ReadRowHits+s.WriteRowHits) / float64(max(1, s.DeviceReads+s.DeviceWrites))
}
