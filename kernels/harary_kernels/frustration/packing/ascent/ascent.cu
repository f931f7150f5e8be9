// One step of coordinate ascent for each cycle. The lanes load a cycle's edges together, but add them up in
// their order and never fuse a product with a sum, so cpu.py gives the same bits.
#include "../cycles/turns.cuh"

extern "C" __global__ void sweep(Turns turns, double* amounts, double* shared_pressure,
                                 const double* stiffness, double overshoot) {
  volatile double* pressure = shared_pressure;
  in_turn(turns, [&](i64 cycle, i64 first, i64 end) {
    const double amount = amounts[cycle];
    double profit = 1, of_all = 0, of_priced = 1e-300, residual = UNBOUNDED;
    for (i64 run = first; run < end; run += WARP) {
      const int steps = min(end - run, (i64)WARP), edge = turns.edges[run + min(lane_index(), steps - 1)];
      const double own_pressure = pressure[edge], own_stiffness = stiffness[edge];
      if (own_pressure <= 0) residual = min(residual, -own_pressure / own_stiffness);
      for (int holder = 0; holder < steps; holder++) {
        const double price = __shfl_sync(ALL_LANES, own_pressure, holder);
        const double spring = __shfl_sync(ALL_LANES, own_stiffness, holder);
        of_all += spring;
        if (price > 0) profit -= price, of_priced += spring;
      }
    }
    residual = warp_least(residual);
    profit *= overshoot;
    const double change = max(profit > 0 ? profit / of_all : -amount, min(profit / of_priced, residual));
    if (change == 0) return;
    __syncwarp();
    if (lane_index() == 0) amounts[cycle] = amount + change;
    for (i64 step = first + lane_index(); step < end; step += WARP) {
      const int edge = turns.edges[step];
      pressure[edge] = pressure[edge] + __dmul_rn(change, stiffness[edge]);
    }
  });
}
