# The folders are in the order of the pipeline.
vyre_add_compiler_library(VyreTransforms
  SOURCES
    Check/ExpandMath.cpp Check/InlineCalls.cpp Check/InlineRegions.cpp Check/LowerRequirements.cpp
    Check/Normalize.cpp Check/ScalarizeVectors.cpp
    Check/RequirePrograms.cpp Check/Simplify.cpp Check/VerifySupport.cpp Check/VerifyUniformity.cpp
    Check/WarnRaces.cpp Check/WidenIntegers.cpp
    Distribute/Distribute.cpp Distribute/InsertChecks.cpp Distribute/Intersect.cpp
    Distribute/LowerBuckets.cpp Distribute/LowerComposites.cpp Distribute/LowerSort.cpp
    Distribute/LowerUpdates.cpp
    Distribute/PollFaults.cpp Distribute/ResolveTarget.cpp Distribute/Schedule.cpp
    Distribute/Sequential.cpp Distribute/SerializeItems.cpp
    Optimize/Accumulators.cpp
    Optimize/GatherPushes.cpp Optimize/GatherPushesCpu.cpp Optimize/GatherPushesGpu.cpp
    Optimize/MarkInvariant.cpp Optimize/NarrowLoops.cpp Optimize/PrivatizeReductions.cpp
    Optimize/RaiseLoops.cpp Optimize/RaiseRows.cpp Optimize/RowOrder.cpp
    Optimize/RemoveBarriers.cpp Optimize/RemoveBoundsChecks.cpp Optimize/SplitGiantRows.cpp
    Optimize/SpreadColumns.cpp Optimize/TestBeforeAtomic.cpp
    Gpu/ExpandSubgroups.cpp Gpu/FoldGpu.cpp Gpu/GridBarrier.cpp Gpu/MergeBarriers.cpp
    Gpu/PartitionGpu.cpp Gpu/ScheduleGpu.cpp
    Cpu/DeferBranches.cpp Cpu/DemoteAtomics.cpp Cpu/IntersectCpu.cpp Cpu/Lookahead.cpp
    Cpu/Misses.cpp Cpu/PartitionCpu.cpp Cpu/PrivatizeBitsets.cpp Cpu/RowLoop.cpp Cpu/ScheduleCpu.cpp
    Cpu/HoistChecks.cpp Cpu/ScheduleRows.cpp Cpu/SplitItems.cpp Cpu/Stages.cpp
    Utils/Collectives.cpp Utils/Hazards.cpp Utils/Memory.cpp Utils/Recompute.cpp Utils/Remarks.cpp
    Utils/Rewrite.cpp Utils/Rows.cpp Utils/Scalars.cpp Utils/Vectors.cpp
  LIBRARIES VyreAnalysis VyreBuilder)
