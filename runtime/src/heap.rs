//! A run's memory: cells on per-thread free lists, one list for each size, and larger blocks from mimalloc.

use std::alloc::{GlobalAlloc, Layout};
use std::collections::VecDeque;
use std::iter::StepBy;
use std::ops::Range;

use memmap2::MmapMut;
use mimalloc::MiMalloc;
use parking_lot::Mutex;

use crate::abi::{WORD, tag};
use crate::{Context, Instrumentation, Stop, TrapKind, limits};

/// The size of the largest cell. There is a free list for each multiple of a word up to it, linked by first words.
pub const MAX_CELL: usize = 256;

/// A thread that has freed this many bytes hands its free lists to the others, or what one thread allocates and another
/// frees would never be reused.
pub const DONATION_BYTES: usize = 256 << 10;

pub(crate) const LIST_COUNT: usize = MAX_CELL / WORD + 1;
const PAGE: usize = 16 << 10;
/// A short run should not pay for clearing a huge page.
const FIRST_CHUNK: usize = 1 << 20;
const CHUNK: usize = 8 << 20;

/// The memory that all threads of a run share.
pub(crate) struct Heap(Mutex<Pool>);

struct Pool {
    chunks: Vec<MmapMut>,
    /// How much of the last chunk has become pages.
    carved: usize,
    /// The address of each page, and the size of its cells.
    pages: Vec<(usize, usize)>,
    donated: [Vec<usize>; LIST_COUNT],
    /// The address and layout of each block. A block's first word is its index here, and its object follows.
    blocks: Vec<Option<(usize, Layout)>>,
    vacant_blocks: Vec<usize>,
    used: usize,
    /// What a checked run has freed but keeps, which does not count against the limit.
    retired: usize,
    /// The most that it keeps, if there is a bound, and then the address and size of each piece, oldest first.
    quarantine: Option<(usize, VecDeque<(usize, usize)>)>,
    limit: usize,
    system_limit: usize,
}

impl Heap {
    pub fn new(limit: Option<usize>, quarantine: Option<usize>, instrumentation: Instrumentation) -> Self {
        let system_limit = system_limit(instrumentation);
        Self(Mutex::new(Pool {
            chunks: Vec::new(),
            carved: 0,
            pages: Vec::new(),
            donated: [const { Vec::new() }; LIST_COUNT],
            blocks: Vec::new(),
            vacant_blocks: Vec::new(),
            used: 0,
            retired: 0,
            quarantine: quarantine.map(|bound| (bound, VecDeque::new())),
            limit: limit.unwrap_or(usize::MAX),
            system_limit: system_limit.max(limit.unwrap_or(0)),
        }))
    }

    /// The address of every cell, free or not, and of every block's object, in runs of one size.
    pub fn allocations(&self) -> Vec<StepBy<Range<usize>>> {
        let pool = self.0.lock();
        let cells = pool.pages.iter().map(|&(page, cell)| (page..page + PAGE / cell * cell).step_by(cell));
        let blocks = pool.blocks.iter().flatten().map(|&(block, _)| (block + WORD..block + 2 * WORD).step_by(WORD));
        cells.chain(blocks).collect()
    }

    /// A list of free cells.
    fn cells(&self, size: usize) -> Result<usize, Stop> {
        let mut pool = self.0.lock();
        if let Some(list) = pool.donated[size / WORD].pop() {
            return Ok(list);
        }
        let page = pool.new_page()?;
        pool.pages.push((page, size));
        drop(pool);
        let last = page + (PAGE / size - 1) * size;
        for cell in (page..=last).step_by(size) {
            // SAFETY: the cell lies in a new page, which is this thread's alone.
            unsafe { *(cell as *mut usize) = if cell == last { 0 } else { cell + size } };
        }
        Ok(page)
    }

    fn allocate_block(&self, size: usize) -> Result<usize, Stop> {
        let layout = Layout::from_size_align(size.saturating_add(WORD), WORD).map_err(|_| out_of_memory())?;
        let mut pool = self.0.lock();
        pool.charge(layout.size())?;
        // SAFETY: the size is not zero.
        let block = unsafe { MiMalloc.alloc(layout) } as usize;
        if block == 0 {
            return Err(out_of_memory());
        }
        let index = pool.vacant_blocks.pop().unwrap_or_else(|| {
            pool.blocks.push(None);
            pool.blocks.len() - 1
        });
        pool.blocks[index] = Some((block, layout));
        // SAFETY: the block is new, and starts with an aligned word.
        unsafe { *(block as *mut usize) = index };
        Ok(block + WORD)
    }

    unsafe fn free_block(&self, address: usize) {
        // SAFETY: the caller passes what `allocate_block` gave, which follows its index.
        let index = unsafe { *((address - WORD) as *const usize) };
        let mut pool = self.0.lock();
        let (block, layout) = pool.blocks[index].take().expect("a block is freed once");
        pool.vacant_blocks.push(index);
        pool.used -= layout.size();
        // SAFETY: the block was allocated with this layout.
        unsafe { MiMalloc.dealloc(block as *mut u8, layout) };
    }
}

impl Pool {
    fn charge(&mut self, size: usize) -> Result<(), Stop> {
        let used = self.used.saturating_add(size);
        if used - self.retired > self.limit {
            return Err(Stop::trap(TrapKind::Memory, format!("the heap would pass its limit of {} bytes", self.limit)));
        }
        if used > self.system_limit {
            return Err(out_of_memory());
        }
        self.used = used;
        Ok(())
    }

    fn retire(&mut self, address: usize, size: usize) {
        self.retired += size;
        if let Some((_, kept)) = &mut self.quarantine {
            kept.push_back((address, size));
        }
    }

    /// The oldest retired memory, if too much is kept.
    fn overdue(&mut self) -> Option<(usize, usize)> {
        let (_, kept) = self.quarantine.as_mut().filter(|(bound, _)| self.retired > *bound)?;
        kept.pop_front().inspect(|(_, size)| self.retired -= size)
    }

    fn new_page(&mut self) -> Result<usize, Stop> {
        self.charge(PAGE)?;
        if self.chunks.last().is_none_or(|chunk| self.carved == chunk.len()) {
            let size = if self.chunks.is_empty() { FIRST_CHUNK } else { CHUNK };
            let chunk = MmapMut::map_anon(size).map_err(|_| out_of_memory())?;
            #[cfg(target_os = "linux")]
            if size == CHUNK {
                // Only a hint: small pages work too.
                _ = chunk.advise(memmap2::Advice::HugePage);
            }
            self.chunks.push(chunk);
            self.carved = 0;
        }
        let page = self.chunks.last_mut().expect("a chunk has room").as_mut_ptr() as usize + self.carved;
        self.carved += PAGE;
        Ok(page)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for &(block, layout) in self.blocks.iter().flatten() {
            // SAFETY: the block was allocated with this layout, and the run is over.
            unsafe { MiMalloc.dealloc(block as *mut u8, layout) };
        }
    }
}

impl Context {
    /// Uninitialised memory. `size` is a positive multiple of a word.
    #[inline]
    pub(crate) fn allocate_memory(&mut self, size: usize) -> Result<usize, Stop> {
        if size > MAX_CELL {
            return self.run().heap.allocate_block(size);
        }
        if self.free_lists[size / WORD] == 0 {
            self.refill(size)?;
        }
        let cell = self.free_lists[size / WORD];
        // SAFETY: a free cell's first word links to the next.
        self.free_lists[size / WORD] = unsafe { *(cell as *const usize) };
        Ok(cell)
    }

    /// Fills an empty free list.
    #[cold]
    pub(crate) fn refill(&mut self, size: usize) -> Result<(), Stop> {
        self.free_lists[size / WORD] = self.run().heap.cells(size)?;
        Ok(())
    }

    /// # Safety
    ///
    /// The memory was allocated at this size, and nothing refers to it.
    #[inline]
    pub(crate) unsafe fn free_memory(&mut self, address: usize, size: usize) {
        if !self.instrumentation.checked {
            // SAFETY: as the caller promises.
            return unsafe { self.recycle(address, size) };
        }
        // While the memory waits, its first tag still lets a trap read the header, and say what has died.
        self.tags().inspect(|tags| tags.fill(address + 1..address + size, tag::FOREIGN));
        let pool = &self.run().heap.0;
        pool.lock().retire(address, size);
        for (address, size) in std::iter::from_fn(|| pool.lock().overdue()) {
            self.tags().inspect(|tags| tags.set(address, tag::FOREIGN));
            // SAFETY: an earlier caller promised the same of this memory.
            unsafe { self.recycle(address, size) };
        }
    }

    /// Lets freed memory be allocated again.
    #[inline]
    unsafe fn recycle(&mut self, address: usize, size: usize) {
        if size > MAX_CELL {
            // SAFETY: memory of this size is a block.
            unsafe { self.run().heap.free_block(address) };
        } else {
            // SAFETY: the cell is the caller's to give.
            unsafe { *(address as *mut usize) = self.free_lists[size / WORD] };
            self.free_lists[size / WORD] = address;
            if self.is_threaded() {
                self.freed_bytes += size;
                if self.freed_bytes >= DONATION_BYTES {
                    self.donate();
                }
            }
        }
    }

    /// Hands this thread's free cells to whichever thread next runs out.
    #[cold]
    pub(crate) fn donate(&mut self) {
        let mut pool = self.run().heap.0.lock();
        for (list, donated) in self.free_lists.iter_mut().zip(&mut pool.donated).filter(|(list, _)| **list != 0) {
            donated.push(std::mem::take(list));
        }
        self.freed_bytes = 0;
    }
}

#[cold]
pub(crate) fn out_of_memory() -> Stop {
    Stop::trap(TrapKind::Memory, "the system has no more memory")
}

/// The most that the heap takes by default. A system that overcommits never refuses, and kills the process instead.
fn system_limit(instrumentation: Instrumentation) -> usize {
    // What the process needs for each byte of the heap.
    let cost = match instrumentation {
        _ if instrumentation.watches_stores() => 8,
        Instrumentation { checked: true, .. } => 2,
        _ => return limits::memory() / 4 * 3,
    };
    // An instrument cannot survive a refusal, so the heap must be the first to run out. Stacks reserve a share too.
    limits::memory().min(limits::address_space() / 2) / 4 * 3 / cost
}
